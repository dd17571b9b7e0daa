import { createHash } from 'node:crypto';
import { parse, serialize } from 'cookie';
import type { Request, Response } from 'express';
import { z } from 'zod';
import { HOUR, SECOND } from '../domain/time.js';
import { servesSpace } from '../store/channels.js';
import { endSession, findSession, LINK_MINUTES, redeemLink, SESSION_HOURS } from '../store/dashboard-tokens.js';
import { isAdmin, loadSpace } from '../store/spaces.js';
import { checked, Refusal, type Site, type Visit } from './endpoint.js';

const SignIn = z.object({ token: z.string().max(200) });

export interface Sessions {
  signIn(request: Request, response: Response): Promise<void>;
  signOut(request: Request, response: Response): Promise<void>;
  /** Refuses whoever is not signed in, or is no longer an admin. */
  visitOf(request: Request): Promise<Visit>;
}

export function createSessions(site: Site, dashboardUrl: URL): Sessions {
  const { core } = site;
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
      const token = await redeemLink(core, checked(SignIn, request.body).token);
      if (!token) {
        throw new Refusal(410, `That link has been used, or is over ${LINK_MINUTES} minutes old. Ask for a new one.`);
      }
      await endSession(core, tokenOf(request));
      setCookie(request, response, token, (SESSION_HOURS * HOUR) / SECOND);
    },

    async signOut(request, response) {
      await endSession(core, tokenOf(request));
      setCookie(request, response, '', 0);
    },

    async visitOf(request) {
      const pass = await findSession(core, tokenOf(request));
      if (!pass) throw new Refusal(401, 'You are not signed in.');
      const { person: id, name, managesSpace, roles, readsAll } = pass;
      const actor = { id, name, managesSpace, roles, readsAll };
      const space = await loadSpace(core.store, pass.space);
      const barred = space.ignored.includes(actor.id) && !actor.managesSpace;
      if (barred || !isAdmin(space, actor)) throw new Refusal(401, 'You are no longer an admin of this space.');
      if (!servesSpace(core.policy, space.id)) throw new Refusal(401, 'This Coterie does not serve that space.');

      // Tabs share a cookie, so a page that shows one space must not go on to change another.
      const shown = request.get('coterie-space');
      if (shown && shown !== encodeURIComponent(space.id)) {
        throw new Refusal(403, 'This browser has since signed in to another space. Reload the page.');
      }
      return { ...site, actor, space };
    },
  };
}
