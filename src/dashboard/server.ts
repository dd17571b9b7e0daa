import express, { type Request, type Response, type Router } from 'express';
import { z } from 'zod';
import { LIMITS } from '../domain/limits.js';
import { SECOND } from '../domain/time.js';
import type { Listener } from '../ports/adapter.js';
import { packagePath } from '../util/package.js';
import { READS, UPLOADS, WRITES } from './api.js';
import { castOf, type Endpoint, HttpError, parseInput, type Services, type Session } from './endpoint.js';
import {
  createSessions,
  explainErrors,
  knownHost,
  perMinute,
  type Sessions,
  sameOrigin,
  securityHeaders,
} from './guards.js';
import { chatOf } from './pages/chat.js';

const REQUESTS_A_MINUTE = 600;
const SIGN_INS_A_MINUTE = 20;
/** Room for the largest persona or playbook file, as JSON, unless an endpoint asks for more. */
const JSON_BYTES = 4 * LIMITS.castFileBytes;
const HEARTBEAT_MS = 15 * SECOND;

const AvatarQuery = z.object({ cast: z.string(), persona: z.string() });

export interface Dashboard {
  /** Answers for `/`, `/assets` and `/api`, and passes on every other request untouched. */
  http: NonNullable<Listener['http']>;
  close(): Promise<void>;
}

async function sendAvatar(session: Session, request: Request, response: Response): Promise<void> {
  const { cast, persona } = parseInput(AvatarQuery, request.query);
  const avatar = (await castOf(session, { cast })).personas.find(({ id }) => id === persona)?.avatar;
  if (!avatar || 'url' in avatar) throw new HttpError(404, 'That persona has no picture here.');
  response.set('cache-control', 'private, max-age=60');
  if ('png' in avatar) response.type('png').send(Buffer.from(avatar.png));
  // The path is the cast's, not the caller's, and may well lead through a hidden folder.
  else response.sendFile(avatar.file, { dotfiles: 'allow', cacheControl: false });
}

async function sendAudio(session: Session, request: Request, response: Response): Promise<void> {
  const audio = await chatOf(session).audioOf(
    session.actor,
    parseInput(z.object({ post: z.string() }), request.query).post,
  );
  if (!audio) throw new HttpError(404, 'That recording is no longer held.');
  response.type(audio.mediaType).send(Buffer.from(audio.data));
}

/** Server-sent events. The session is checked again at each heartbeat, which also keeps a proxy from hanging up. */
async function streamChat(sessions: Sessions, request: Request, response: Response): Promise<void> {
  const session = await sessions.sessionOf(request);
  const chat = chatOf(session);
  if (response.closed) return;
  const write = (text: string): void => void (response.writableEnded || response.write(text));
  response.set({ 'content-type': 'text/event-stream', 'x-accel-buffering': 'no', connection: 'close' });
  write(':\n\n');
  const unfollow = chat.follow(session.actor, (event) => write(`data: ${JSON.stringify(event)}\n\n`));
  const beat = (): Promise<unknown> => sessions.sessionOf(request).then(() => write(':\n\n'));
  const heartbeat = setInterval(() => beat().catch(() => response.end()), HEARTBEAT_MS);
  response.on('close', () => {
    clearInterval(heartbeat);
    unfollow();
  });
}

function apiRouter(services: Services, url: URL, streams: Set<Response>): Router {
  const sessions = createSessions(services, url);
  const api = express.Router().use(sameOrigin(url), (_request, response, next) => {
    response.set('cache-control', 'no-store');
    next();
  });
  api.post('/sign-in', perMinute(SIGN_INS_A_MINUTE), express.json({ limit: '1kb' }), sessions.signIn);
  api.post('/sign-out', sessions.signOut);

  // Everything below needs a session, which is checked before a large body is read.
  api.use(async (request, response, next) => {
    response.locals.session = await sessions.sessionOf(request);
    next();
  });
  api.get('/avatar', (request, response) => sendAvatar(response.locals.session, request, response));
  api.get('/chat/audio', (request, response) => sendAudio(response.locals.session, request, response));
  api.get('/chat/events', (request, response) => {
    streams.add(response.on('close', () => streams.delete(response)));
    return streamChat(sessions, request, response);
  });
  for (const [name, { run }] of Object.entries(READS)) {
    api.get(`/${name}`, async (request, response) => response.json(await run(response.locals.session, request.query)));
  }
  for (const [name, { run, bytes = JSON_BYTES }] of Object.entries<Endpoint<unknown>>(WRITES)) {
    api.post(`/${name}`, express.json({ limit: bytes }), async (request, response) =>
      response.json(await run(response.locals.session, request.body)),
    );
  }
  for (const [name, { bytes, run }] of Object.entries(UPLOADS)) {
    api.post(`/${name}`, express.raw({ limit: bytes, type: () => true }), async (request, response) =>
      response.json(await run(response.locals.session, { ...request.query, file: request.body })),
    );
  }
  return api;
}

/** With `behindProxy`, one proxy is trusted to say whose request it is, so that people do not share a rate limit. */
export function createDashboard(
  services: Services,
  { url, behindProxy }: { url: URL; behindProxy: boolean },
): Dashboard {
  const streams = new Set<Response>();
  const files = express.static(packagePath('dist/web'), { redirect: false });
  const guards = [knownHost(url), securityHeaders, perMinute(REQUESTS_A_MINUTE)];
  const app = express()
    .disable('x-powered-by')
    .disable('etag')
    .set('trust proxy', Number(behindProxy))
    .get(['/', '/assets/:file'], guards, files)
    .use('/api', guards, apiRouter(services, url, streams))
    .use(explainErrors(services.core.monitor));

  return {
    http: (request, response, next) => app(request as Request, response as Response, next),
    async close() {
      for (const stream of streams) stream.end();
      await services.chat?.close();
    },
  };
}
