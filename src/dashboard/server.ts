import express, { type Request, type Response, type Router } from 'express';
import { z } from 'zod';
import { LIMITS } from '../domain/limits.js';
import { SECOND } from '../domain/time.js';
import type { Listener } from '../ports/adapter.js';
import { packagePath } from '../util/package.js';
import { READS, UPLOADS, WRITES } from './api.js';
import { castOf, checked, Refusal, type Site, type Visit } from './endpoint.js';
import { explainErrors, knownHost, perMinute, sameOrigin, securityHeaders } from './guards.js';
import { chatOf } from './pages/chat.js';
import { createSessions, type Sessions } from './sessions.js';

const REQUESTS_A_MINUTE = 600;
const SIGN_INS_A_MINUTE = 20;
/** Room for the largest persona or playbook file, as JSON. */
const JSON_BYTES = 4 * LIMITS.castFileBytes;
const HEARTBEAT_MS = 15 * SECOND;

const AvatarQuery = z.object({ cast: z.string(), persona: z.string() });

export interface Dashboard {
  /** Answers for `/`, `/assets` and `/api`, and passes on every other request untouched. */
  http: NonNullable<Listener['http']>;
  close(): Promise<void>;
}

async function sendAvatar(visit: Visit, request: Request, response: Response): Promise<void> {
  const { cast, persona } = checked(AvatarQuery, request.query);
  const avatar = (await castOf(visit, { cast })).personas.find(({ id }) => id === persona)?.avatar;
  if (!avatar || 'url' in avatar) throw new Refusal(404, 'That persona has no picture here.');
  response.set('cache-control', 'private, max-age=60');
  if ('png' in avatar) response.type('png').send(Buffer.from(avatar.png));
  // The path is the cast's, not the caller's, and may well lead through a hidden folder.
  else response.sendFile(avatar.file, { dotfiles: 'allow', cacheControl: false });
}

/** Server-sent events. The session is checked again at each heartbeat, which also keeps a proxy from hanging up. */
async function streamChat(sessions: Sessions, request: Request, response: Response): Promise<void> {
  const visit = await sessions.visitOf(request);
  const chat = chatOf(visit);
  if (response.closed) return;
  const write = (text: string): void => void (response.writableEnded || response.write(text));
  response.set({ 'content-type': 'text/event-stream', 'x-accel-buffering': 'no', connection: 'close' });
  write(':\n\n');
  const unfollow = chat.follow(visit.actor, (event) => write(`data: ${JSON.stringify(event)}\n\n`));
  const beat = (): Promise<unknown> => sessions.visitOf(request).then(() => write(':\n\n'));
  const heartbeat = setInterval(() => beat().catch(() => response.end()), HEARTBEAT_MS);
  response.on('close', () => {
    clearInterval(heartbeat);
    unfollow();
  });
}

function apiRouter(site: Site, url: URL, streams: Set<Response>): Router {
  const sessions = createSessions(site, url);
  const api = express.Router().use(sameOrigin(url), (_request, response, next) => {
    response.set('cache-control', 'no-store');
    next();
  });
  api.post('/sign-in', perMinute(SIGN_INS_A_MINUTE), express.json({ limit: '1kb' }), sessions.signIn);
  api.post('/sign-out', sessions.signOut);

  // No larger body is read until its sender is known.
  api.use(async (request, response, next) => {
    response.locals.visit = await sessions.visitOf(request);
    next();
  });
  api.get('/avatar', (request, response) => sendAvatar(response.locals.visit, request, response));
  api.get('/chat/events', (request, response) => {
    streams.add(response.on('close', () => streams.delete(response)));
    return streamChat(sessions, request, response);
  });
  for (const [name, { run }] of Object.entries(READS)) {
    api.get(`/${name}`, async (request, response) => response.json(await run(response.locals.visit, request.query)));
  }
  for (const [name, { run }] of Object.entries(WRITES)) {
    api.post(`/${name}`, express.json({ limit: JSON_BYTES }), async (request, response) =>
      response.json(await run(response.locals.visit, request.body)),
    );
  }
  for (const [name, { bytes, run }] of Object.entries(UPLOADS)) {
    api.post(`/${name}`, express.raw({ limit: bytes, type: () => true }), async (request, response) =>
      response.json(await run(response.locals.visit, { ...request.query, file: request.body })),
    );
  }
  return api;
}

/** With `behindProxy`, one proxy is trusted to say whose request it is, so that people do not share a rate limit. */
export function createDashboard(site: Site, { url, behindProxy }: { url: URL; behindProxy: boolean }): Dashboard {
  const streams = new Set<Response>();
  const files = express.static(packagePath('dist/web'), { redirect: false });
  const guards = [knownHost(url), securityHeaders, perMinute(REQUESTS_A_MINUTE)];
  const app = express()
    .disable('x-powered-by')
    .disable('etag')
    .set('trust proxy', Number(behindProxy))
    .get(['/', '/assets/:file'], guards, files)
    .use('/api', guards, apiRouter(site, url, streams))
    .use(explainErrors(site.core.monitor));

  return {
    http: (request, response, next) => app(request as Request, response as Response, next),
    async close() {
      for (const stream of streams) stream.end();
      await site.chat?.close();
    },
  };
}
