import { unescape as percentDecoded } from 'node:querystring';
import { CoterieError, messageOf } from '../../domain/errors.js';
import { SECOND } from '../../domain/time.js';
import type { Sink } from './alerts.js';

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
