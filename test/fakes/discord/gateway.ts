import type { Server } from 'node:http';
import { type WebSocket, WebSocketServer } from 'ws';
import type { Json } from './rules.js';
import { isThread, type World } from './world.js';

export const INTENT = {
  GUILDS: 1,
  MESSAGES: 1 << 9,
  REACTIONS: 1 << 10,
  TYPING: 1 << 11,
  DMS: 1 << 12,
  DM_REACTIONS: 1 << 13,
};
const MESSAGE_CONTENT = 1 << 15;
const OP = { DISPATCH: 0, HEARTBEAT: 1, IDENTIFY: 2, RESUME: 6, INVALID_SESSION: 9, HELLO: 10, ACK: 11 };

interface Session {
  socket: WebSocket;
  intents: number;
  shard: [id: number, count: number];
  /** All that was sent, so that a resumed session can replay it. */
  frames: string[];
}

export function createGateway(world: World, server: Server, url: string, token: string, allowPrivileged: boolean) {
  const sessions = new Map<string, Session>();
  const identifies: Json[] = [];
  let present = true;

  function send(socket: WebSocket, frame: string | Json) {
    if (socket.readyState === socket.OPEN) socket.send(typeof frame === 'string' ? frame : JSON.stringify(frame));
  }

  function push(session: Session, t: string, d: Json) {
    session.frames.push(JSON.stringify({ op: OP.DISPATCH, t, s: session.frames.length + 1, d }));
    send(session.socket, session.frames.at(-1)!);
  }

  /** DMs go to shard 0. */
  const serves = ({ shard: [id, count] }: Session, guildId = '0') => Number(BigInt(guildId) >> 22n) % count === id;

  function dispatch(event: string, data: Json, intent?: number) {
    for (const session of sessions.values()) {
      if (!serves(session, data.guild_id) || (intent && !(session.intents & intent))) continue;
      const hidden = intent === INTENT.MESSAGES && data.content && !(session.intents & MESSAGE_CONTENT);
      push(session, event, hidden ? { ...data, content: '', attachments: [] } : data);
    }
  }

  function identify(socket: WebSocket, { intents, shard = [0, 1] }: Json) {
    identifies.push({ intents, shard, time: Date.now() });
    if (!allowPrivileged && intents & MESSAGE_CONTENT) return socket.close(4014, 'Disallowed intent(s)');
    const session: Session = { socket, intents, shard, frames: [] };
    const id = world.newId();
    const hasGuild = present && serves(session, world.guildId);
    sessions.set(id, session);
    push(session, 'READY', {
      v: 10,
      user: world.users.bot,
      session_id: id,
      resume_gateway_url: url,
      shard,
      application: world.application,
      guilds: hasGuild ? [{ id: world.guildId, unavailable: true }] : [],
    });
    if (!hasGuild || !(intents & INTENT.GUILDS)) return;
    const channels = [...world.channels.values()].filter((channel) => channel.guild_id);
    push(session, 'GUILD_CREATE', {
      ...world.guild,
      unavailable: false,
      joined_at: world.joined,
      member_count: 5,
      channels: channels.filter((channel) => !isThread(channel)),
      threads: channels.filter(isThread),
      members: [world.member(world.users.bot)],
    });
  }

  function resume(socket: WebSocket, { session_id, seq }: Json) {
    const session = sessions.get(session_id);
    if (!session) return send(socket, { op: OP.INVALID_SESSION, d: false });
    session.socket = socket;
    for (const frame of session.frames.slice(seq)) send(socket, frame);
    push(session, 'RESUMED', {});
  }

  const sockets = new WebSocketServer({ server });
  sockets.on('connection', (socket) => {
    socket.on('error', () => socket.terminate());
    socket.on('message', (raw) => {
      const { op, d } = JSON.parse(String(raw));
      if (op === OP.HEARTBEAT) send(socket, { op: OP.ACK });
      else if (d.token !== token) socket.close(4004, 'Authentication failed');
      else if (op === OP.IDENTIFY) identify(socket, d);
      else if (op === OP.RESUME) resume(socket, d);
    });
    socket.on('close', (code) => {
      for (const [id, session] of sessions) if (session.socket === socket && code === 1000) sessions.delete(id);
    });
    send(socket, { op: OP.HELLO, d: { heartbeat_interval: 41_250 } });
  });

  /** With the default code the client resumes, and events raised meanwhile are replayed. */
  function dropGateway(code = 4000) {
    for (const socket of sockets.clients) socket.close(code);
  }

  return {
    dispatch,
    close() {
      for (const socket of sockets.clients) socket.terminate();
      sockets.close();
    },
    controls: {
      identifies,
      openSockets: () => sockets.clients.size,
      dropGateway,
      /** The server removes the bot. A new session no longer lists it. */
      removeBot() {
        present = false;
        dispatch('GUILD_DELETE', { id: world.guildId }, INTENT.GUILDS);
      },
      /** It is added again, which the next session shows. */
      addBot() {
        present = true;
      },
      /** The client has to identify again, and events raised meanwhile are not replayed. */
      endSessions() {
        sessions.clear();
        dropGateway();
      },
    },
  };
}

export type Gateway = ReturnType<typeof createGateway>;
