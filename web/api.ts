import type { READS, UPLOADS, WRITES } from '../src/dashboard/api.js';
import type { Endpoint } from '../src/dashboard/endpoint.js';

export type Reads = typeof READS;
type Writes = typeof WRITES;
type Uploads = typeof UPLOADS;
export type Input<Call> = Call extends Endpoint<infer Value, unknown> ? Value : never;
export type Output<Call> = Call extends Endpoint<unknown, infer Value> ? Value : never;

/** Sent to the window when the server no longer knows the session. */
export const SIGNED_OUT = 'signed-out';

/** Sent to the window when a cast has been made or deleted. */
export const CASTS_CHANGED = 'casts-changed';

export class ApiError extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

let shown: Record<string, string> = {};

/** From here on, the server refuses this page's requests if another tab signs in elsewhere, or as someone else. */
export function holdTo(session?: { space: string; person: string }): void {
  const { space = '', person = '' } = session ?? {};
  shown = { 'coterie-space': encodeURIComponent(space), 'coterie-person': encodeURIComponent(person) };
}

/** Addresses are relative, so that a proxy may serve all of this under a path. */
async function call<Result>(path: string, body?: Blob): Promise<Result> {
  const init = { method: body ? 'POST' : 'GET', body, headers: shown };
  // Under the page's own policy of no referrer, a browser would not name the origin of a POST.
  const response = await fetch(`api/${path}`, { ...init, referrerPolicy: 'same-origin' }).catch(() => {
    throw new ApiError(0, 'Coterie cannot be reached. Check that it is running, and try again.');
  });
  const answer = await response.json().catch(() => undefined);
  if (response.ok && answer) return answer;
  if (response.status === 401) dispatchEvent(new Event(SIGNED_OUT));
  throw new ApiError(response.status, answer?.error ?? `The server answered with status ${response.status}.`);
}

function withQuery(name: string, input: unknown): string {
  const given = Object.entries(input as Record<string, string>).filter(([, value]) => value !== undefined);
  return `${name}?${new URLSearchParams(given)}`;
}

function json(input: unknown): Blob {
  return new Blob([JSON.stringify(input)], { type: 'application/json' });
}

export function read<Name extends keyof Reads>(name: Name, input: Input<Reads[Name]>): Promise<Output<Reads[Name]>> {
  return call(withQuery(name, input));
}

export function write<Name extends keyof Writes>(
  name: Name,
  input: Input<Writes[Name]>,
): Promise<Output<Writes[Name]>> {
  return call(name, json(input));
}

export function upload<Name extends keyof Uploads>(
  name: Name,
  input: Omit<Input<Uploads[Name]>, 'file'>,
  file: File,
): Promise<Output<Uploads[Name]>> {
  return call(withQuery(name, input), file);
}

export function eventsAddress(): string {
  return `api/${withQuery('chat/events', shown)}`;
}

export function signIn(token: string): Promise<unknown> {
  return call('sign-in', json({ token }));
}

export function signOut(): Promise<unknown> {
  return call('sign-out', json({}));
}
