import { isIP } from 'node:net';
import type { ErrorRequestHandler, Request, RequestHandler } from 'express';
import { rateLimit } from 'express-rate-limit';
import helmet from 'helmet';
import { messageOf, UnavailableError, UsageError } from '../domain/errors.js';
import { MINUTE } from '../domain/time.js';
import type { Monitor } from '../ports/monitor.js';
import { Refusal } from './endpoint.js';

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
      imgSrc: ["'self'"],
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
    throw new Refusal(
      421,
      'The dashboard is not served under this name. Set COTERIE_PUBLIC_URL to its address, and have the proxy pass on the Host header.',
    );
  };
}

function isOurs(request: Request, dashboardUrl: URL): boolean {
  const { origin, host } = request.headers;
  return origin === dashboardUrl.origin || (origin !== undefined && URL.parse(origin)?.host === host);
}

/** A browser names the page behind every POST, and no other page can pass for ours. */
export function sameOrigin(dashboardUrl: URL): RequestHandler {
  return (request, _response, next) => {
    if (['GET', 'HEAD'].includes(request.method) || isOurs(request, dashboardUrl)) return next();
    throw new Refusal(403, "That request did not come from the dashboard's own page.");
  };
}

/** For each address, in this process. */
export function perMinute(limit: number): RequestHandler {
  return rateLimit({
    windowMs: MINUTE,
    limit,
    legacyHeaders: false,
    standardHeaders: true,
    message: { error: `That is over the limit of ${limit} requests a minute. Wait a minute, and try again.` },
    // Its checks would let a stranger's headers write to the log.
    validate: false,
  });
}

function refusalFor(error: unknown): Refusal | undefined {
  if (error instanceof Refusal) return error;
  if (error instanceof UsageError) return new Refusal(400, error.message);
  // Express's own errors about a request.
  const { status, limit } = error as { status?: number; limit?: number };
  if (limit)
    return new Refusal(413, `That is over the limit of ${limit < MB ? `${limit / KB} KB` : `${limit / MB} MB`}.`);
  return status && status < 500 ? new Refusal(status, 'That request could not be understood.') : undefined;
}

/** Other errors may name hosts and files, so they go to the log. */
export function explainErrors(monitor: Monitor): ErrorRequestHandler {
  return (error, _request, response, _next) => {
    let refusal = refusalFor(error);
    if (!refusal) monitor.event('dashboardFailed', { cause: messageOf(error) });
    refusal ??=
      error instanceof UnavailableError
        ? new Refusal(503, 'Coterie cannot reach its database, so that may not have been done. Try again in a minute.')
        : new Refusal(500, 'Something went wrong. Whoever runs this Coterie can find the cause in its log.');
    if (response.headersSent) response.destroy();
    else response.status(refusal.status).json({ error: refusal.message });
  };
}
