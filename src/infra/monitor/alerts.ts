import { unescape as percentDecoded } from 'node:querystring';
import { LRUCache } from 'lru-cache';
import { CoterieError, messageOf } from '../../domain/errors.js';
import { HOUR, SECOND, timeLeft } from '../../domain/time.js';
import { systemClock } from '../../ports/clock.js';
import type { Monitor } from '../../ports/monitor.js';
import { claimOnce } from '../../store/bookkeeping.js';
import type { Store } from '../../store/store.js';
import { within } from '../../util/async.js';

export type Sink = (text: string) => Promise<void>;

interface AlertRouting {
  store: Store;
  sinks: Sink[];
}

export interface Alerts {
  alert: Monitor['alert'];
  /** Where alerts go besides the log. */
  sendAlertsTo(routing: AlertRouting): void;
  /** Waits for the alerts that are on their way. */
  flush(): Promise<void>;
}

const STORE_TIMEOUT_MS = 3 * SECOND;
const SINK_TIMEOUT_MS = 15 * SECOND;

export function createAlerts(event: Monitor['event']): Alerts {
  const quietUntil = new LRUCache<string, number>({ max: 1000 });
  const underway = new Set<Promise<void>>();
  let routing: AlertRouting | undefined;

  async function send({ store, sinks }: AlertRouting, cause: string, text: string, now: number): Promise<void> {
    // Only one process sends each alert. If the store is down, which may be the alert itself, this one sends it anyway.
    const claim = claimOnce({ store, clock: systemClock }, `alert:${cause}`, now + HOUR);
    const ours = await within(STORE_TIMEOUT_MS, claim).catch(() => true);
    if (!ours) return;
    const results = await Promise.allSettled(sinks.map(async (sink) => within(SINK_TIMEOUT_MS, sink(text))));
    for (const result of results) {
      if (result.status === 'rejected') event('alertFailed', { alert: cause, cause: messageOf(result.reason) });
    }
  }

  return {
    alert(cause, text) {
      const now = Date.now();
      if (timeLeft(quietUntil.get(cause) ?? 0, now, HOUR) > 0) return;
      quietUntil.set(cause, now + HOUR);
      event('alert', { alert: cause, cause: text });
      if (!routing?.sinks.length) return;
      const sending = send(routing, cause, text, now).finally(() => underway.delete(sending));
      underway.add(sending);
    },
    sendAlertsTo(given) {
      routing = given;
    },
    async flush() {
      await Promise.all(underway);
    },
  };
}

const TIMEOUT_MS = 10 * SECOND;
const DISCORD_CHARACTERS = 2000;

/** One body serves Slack's incoming webhooks (`text`), Discord's (`content`) and any other receiver. Neither pings. */
function webhookBody(text: string): string {
  return JSON.stringify({
    text: text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;'),
    content: text.slice(0, DISCORD_CHARACTERS),
    allowed_mentions: { parse: [] },
  });
}

/** A webhook's address is its secret, so errors never quote it. */
export function webhookSink(address: string): Sink {
  const url = new URL(address);
  const headers = new Headers({ 'content-type': 'application/json' });
  if (url.username || url.password) {
    const credentials = Buffer.from(percentDecoded(`${url.username}:${url.password}`));
    headers.set('authorization', `Basic ${credentials.toString('base64')}`);
    url.username = url.password = '';
  }
  return async (text) => {
    const request = { method: 'POST', headers, body: webhookBody(text), signal: AbortSignal.timeout(TIMEOUT_MS) };
    const response = await fetch(url, request).catch((error: Error) => {
      throw new CoterieError(`COTERIE_ALERT_WEBHOOK cannot be reached (${messageOf(error.cause ?? error)}).`);
    });
    await response.body?.cancel();
    if (!response.ok) throw new CoterieError(`COTERIE_ALERT_WEBHOOK answered ${response.status}. Check the address.`);
  };
}

/** The mail is from the same address that it goes to, which a mail server accepts from that address's own account. */
export function emailSink(smtpUrl: string, to: string): Sink {
  return async (text) => {
    const { createTransport } = await import('nodemailer');
    try {
      await createTransport(smtpUrl).sendMail({
        from: { name: 'Coterie', address: to },
        to,
        subject: 'Coterie needs attention',
        text,
      });
    } catch (error) {
      throw new CoterieError(`The mail was not accepted (${messageOf(error)}). Check COTERIE_SMTP_URL.`);
    }
  };
}
