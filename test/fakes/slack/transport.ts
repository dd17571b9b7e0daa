import { createHmac, randomUUID } from 'node:crypto';
import type { Server } from 'node:http';
import { WebSocketServer } from 'ws';
import { BOT, IDS, type Json, type Log } from './workspace.js';

export interface Delivery {
  envelope_id: string;
  type: 'events_api' | 'slash_commands' | 'interactive';
  payload: Json;
  attempt: number;
  time: number;
  ack: Json | null;
  /** Over HTTP: the app's status, or why it could not be reached. */
  status?: number;
  error?: unknown;
}

/** Carries payloads to the app: in Socket Mode envelopes, or as signed requests after `deliverOverHttp`. */
export function createTransport(server: Server, log: Log, ackWindowMs: number) {
  const deliveries: Delivery[] = [];
  const sockets = new WebSocketServer({ server });
  const open = () => [...sockets.clients].filter((socket) => socket.readyState === socket.OPEN);
  let target: { url: string; secret: string } | undefined;

  function recordAck(delivery: Delivery, payload: Json): void {
    const ms = Date.now() - delivery.time;
    const { envelope_id, type } = delivery;
    delivery.ack = { envelope_id, type, event_id: delivery.payload.event_id, payload, ms, late: ms > ackWindowMs };
    log.acks.push(delivery.ack);
  }

  async function postSigned(delivery: Delivery, url: string, secret: string): Promise<void> {
    const isEvent = delivery.type === 'events_api';
    const json = JSON.stringify(delivery.payload);
    const form = delivery.type === 'interactive' ? { payload: json } : delivery.payload;
    const body = isEvent ? json : String(new URLSearchParams(form));
    const stamp = String(Math.floor(Date.now() / 1000));
    const response = await fetch(url, {
      method: 'POST',
      body,
      headers: {
        'content-type': isEvent ? 'application/json' : 'application/x-www-form-urlencoded',
        'x-slack-request-timestamp': stamp,
        'x-slack-signature': `v0=${createHmac('sha256', secret).update(`v0:${stamp}:${body}`).digest('hex')}`,
        ...(delivery.attempt > 0 && { 'x-slack-retry-num': String(delivery.attempt) }),
      },
    });
    const text = await response.text();
    delivery.status = response.status;
    if (response.ok) recordAck(delivery, text ? JSON.parse(text) : {});
  }

  sockets.on('connection', (socket) => {
    // The client reconnects after 30 s without a ping.
    const pinger = setInterval(() => socket.ping(), 10_000).unref();
    socket.on('close', () => clearInterval(pinger)).on('error', () => {});
    socket.on('message', (raw) => {
      const { envelope_id, payload } = JSON.parse(String(raw));
      recordAck(deliveries.findLast((delivery) => delivery.envelope_id === envelope_id)!, payload);
    });
    socket.send(JSON.stringify({ type: 'hello', connection_info: { app_id: IDS.appId } }));
  });

  function dropSockets(): void {
    for (const socket of sockets.clients) socket.terminate();
  }

  return {
    /** One connection gets it. With none, it is lost until it is delivered again. */
    deliver(type: Delivery['type'], payload: Json, attempt = 0): Delivery {
      const envelope = { envelope_id: randomUUID(), type, payload: structuredClone(payload) };
      const delivery: Delivery = { ...envelope, attempt, time: Date.now(), ack: null };
      deliveries.push(delivery);
      if (target) postSigned(delivery, target.url, target.secret).catch((error) => Object.assign(delivery, { error }));
      else
        open()
          .at(-1)
          ?.send(JSON.stringify({ ...envelope, retry_attempt: attempt }));
      return delivery;
    },
    close(): void {
      dropSockets();
      sockets.close();
    },
    controls: {
      deliveries,
      openSockets: (): number => open().length,
      /** Cuts every connection without warning. */
      dropSockets,
      /** Asks the client to open a fresh connection, as Slack does every few hours. */
      refreshSocket(): void {
        for (const socket of open()) socket.send(JSON.stringify({ type: 'disconnect', reason: 'refresh_requested' }));
      },
      /** From now on, delivers to the app's own loopback port. */
      deliverOverHttp({ port, path = '/slack/events', secret = BOT.signingSecret }: HttpTarget): void {
        target = { url: `http://127.0.0.1:${port}${path}`, secret };
      },
    },
  };
}
export type Transport = ReturnType<typeof createTransport>;

interface HttpTarget {
  port: number;
  path?: string;
  secret?: string;
}
