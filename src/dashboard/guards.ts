import { createHash } from 'node:crypto';
import { isIP } from 'node:net';
import { parse, serialize } from 'cookie';
import type { ErrorRequestHandler, Request, RequestHandler, Response } from 'express';
import { rateLimit } from 'express-rate-limit';
import helmet from 'helmet';
import { z } from 'zod';
import { messageOf, UnavailableError, UsageError } from '../domain/errors.js';
import { HOUR, MINUTE, SECOND } from '../domain/time.js';
import type { Monitor } from '../ports/monitor.js';
import { servesSpace } from '../store/channels.js';
import { endSession, findSession, LINK_MINUTES, redeemLink, SESSION_HOURS } from '../store/dashboard-tokens.js';
import { isAdmin, loadSpace } from '../store/spaces.js';
import { HttpError, parseInput, type Services, type Session } from './endpoint.js';

// What a request must pass: headers, host, origin, rate limits and sign-in. Also how errors are reported.

const KB = 1024;
const MB = 1024 * KB;

/** Nothing inline and nothing from elsewhere. With Trusted Types, the browser refuses to parse any string as HTML. */
export const securityHeaders: RequestHandler = helmet({
  contentSecurityPolicy: {
    useDefaults: false,
    directives: {
      defaultSrc: ["'none'"],
      scriptSrc: ["'self'"],
      styleSrc: ["'self'"],
      // A picture that has been cropped and not yet saved is a `data:` address.
      imgSrc: ["'self'", 'data:'],
      mediaSrc: ["'self'"],
      connectSrc: ["'self'"],
      baseUri: ["'none'"],
      formAction: ["'none'"],
      frameAncestors: ["'none'"],
      requireTrustedTypesFor: ["'script'"],
    },
  },
  // Whether a whole domain is for HTTPS only is its owner's decision, made at the proxy.
  strictTransportSecurity: false,
});

/** DNS rebinding needs a name that its author controls, so only our own names and plain addresses are answered. */
export function knownHost(dashboardUrl: URL): RequestHandler {
  return (request, _response, next) => {
    const name = URL.parse(`http://${request.headers.host}`)?.hostname ?? '';
    if (name === dashboardUrl.hostname || name === 'localhost' || isIP(name.replace(/^\[|\]$/g, ''))) return next();
    throw new HttpError(
      421,
      'The dashboard is not served under this name. Set COTERIE_PUBLIC_URL to its address, and have the proxy pass on the Host header.',
    );
  };
}

function isOurs(request: Request, dashboardUrl: URL): boolean {
  const { origin, host } = request.headers;
  return origin === dashboardUrl.origin || (origin !== undefined && URL.parse(origin)?.host === host);
}

/** Against CSRF: a browser sends the page's origin with every POST, and another page cannot forge it. */
export function sameOrigin(dashboardUrl: URL): RequestHandler {
  return (request, _response, next) => {
    if (['GET', 'HEAD'].includes(request.method) || isOurs(request, dashboardUrl)) return next();
    throw new HttpError(403, "That request did not come from the dashboard's own page.");
  };
}

/** A rate limit for each IP address, in this process. */
export function perMinute(limit: number): RequestHandler {
  return rateLimit({
    windowMs: MINUTE,
    limit,
    legacyHeaders: false,
    standardHeaders: true,
    message: { error: `That is over the limit of ${limit} requests a minute. Wait a minute, and try again.` },
    // The library's own validation would let any request's headers write to the log.
    validate: false,
  });
}

function toHttpError(error: unknown): HttpError | undefined {
  if (error instanceof HttpError) return error;
  if (error instanceof UsageError) return new HttpError(400, error.message);
  // Express's own errors about a request.
  const { status, limit } = error as { status?: number; limit?: number };
  if (limit)
    return new HttpError(413, `That is over the limit of ${limit < MB ? `${limit / KB} KB` : `${limit / MB} MB`}.`);
  return status && status < 500 ? new HttpError(status, 'That request could not be understood.') : undefined;
}

/** Other errors may name hosts and files, so they go to the log. */
export function explainErrors(monitor: Monitor): ErrorRequestHandler {
  return (error, _request, response, _next) => {
    let httpError = toHttpError(error);
    if (!httpError) monitor.event('dashboardFailed', { cause: messageOf(error) });
    httpError ??=
      error instanceof UnavailableError
        ? new HttpError(
            503,
            'Coterie cannot reach its database, so that may not have been done. Try again in a minute.',
          )
        : new HttpError(500, 'Something went wrong. Whoever runs this Coterie can find the cause in its log.');
    if (response.headersSent) response.destroy();
    else response.status(httpError.status).json({ error: httpError.message });
  };
}

const SignIn = z.object({ token: z.string().max(200) });

export interface Sessions {
  signIn(request: Request, response: Response): Promise<void>;
  signOut(request: Request, response: Response): Promise<void>;
  /** Refuses whoever is not signed in, or is no longer an admin. */
  sessionOf(request: Request): Promise<Session>;
}

export function createSessions(services: Services, dashboardUrl: URL): Sessions {
  const { core } = services;
  // A host's cookies are shared by all its ports, so each Coterie there needs a name of its own.
  const name = `coterie-${createHash('sha256').update(dashboardUrl.href).digest('hex').slice(0, 8)}`;
  const tokenOf = (request: Request): string => parse(request.headers.cookie ?? '')[name] ?? '';

  /** With no path, a browser keeps it to the API's own, under whatever prefix a proxy adds. */
  function setCookie(request: Request, response: Response, token: string, maxAge: number): void {
    const secure = request.headers.origin?.startsWith('https:');
    response.set('set-cookie', serialize(name, token, { httpOnly: true, sameSite: 'strict', secure, maxAge })).json({});
  }

  return {
    async signIn(request, response) {
      const token = await redeemLink(core, parseInput(SignIn, request.body).token);
      if (!token) {
        throw new HttpError(410, `That link has been used, or is over ${LINK_MINUTES} minutes old. Ask for a new one.`);
      }
      await endSession(core, tokenOf(request));
      setCookie(request, response, token, (SESSION_HOURS * HOUR) / SECOND);
    },

    async signOut(request, response) {
      await endSession(core, tokenOf(request));
      setCookie(request, response, '', 0);
    },

    async sessionOf(request) {
      const pass = await findSession(core, tokenOf(request));
      if (!pass) throw new HttpError(401, 'You are not signed in.');
      const { person: id, name, managesSpace, roles, readsAll } = pass;
      const actor = { id, name, managesSpace, roles, readsAll };
      const space = await loadSpace(core.store, pass.space);
      const barred = space.ignored.includes(actor.id) && !actor.managesSpace;
      if (barred || !isAdmin(space, actor)) throw new HttpError(401, 'You are no longer an admin of this space.');
      if (!servesSpace(core.policy, space.id)) throw new HttpError(401, 'This Coterie does not serve that space.');

      // Tabs share a cookie, so a page that shows one space or person must not go on to act for another.
      const changed = (header: string, now: string): boolean => {
        // An event stream cannot be asked for with headers.
        const shown = request.get(header) ?? request.query[header];
        return Boolean(shown) && shown !== encodeURIComponent(now);
      };
      if (changed('coterie-space', space.id)) {
        throw new HttpError(403, 'This browser has since signed in to another space. Reload the page.');
      }
      if (changed('coterie-person', actor.id)) {
        throw new HttpError(403, `This browser has since signed in as ${actor.name}. Reload the page.`);
      }
      return { ...services, actor, space };
    },
  };
}
