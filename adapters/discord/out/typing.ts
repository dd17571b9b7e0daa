import { Routes } from 'discord.js';
import { SECOND } from '../../../src/domain/time.js';
import type { Caller } from '../api.js';
import { Refusal } from '../api.js';

/** Discord shows typing for ten seconds after each call. */
const RENEW_EVERY = 8 * SECOND;

/** Shows typing in a channel until the returned function is called. Personas who type at once share the calls. */
export function createTyping(spare: Caller): (channelId: string) => () => void {
  const channels = new Map<string, { typists: Set<symbol>; timer: NodeJS.Timeout }>();

  function show(channelId: string): void {
    spare.post(Routes.channelTyping(channelId)).catch((error) => {
      // Discord bans an address that collects too many 403s.
      if (error instanceof Refusal && error.status !== 429) clearInterval(channels.get(channelId)?.timer);
    });
  }

  return (channelId) => {
    let channel = channels.get(channelId);
    if (!channel) {
      channel = { typists: new Set(), timer: setInterval(show, RENEW_EVERY, channelId).unref() };
      channels.set(channelId, channel);
      show(channelId);
    }
    const { typists, timer } = channel;
    const typist = Symbol();
    typists.add(typist);
    return () => {
      if (!typists.delete(typist) || typists.size > 0) return;
      clearInterval(timer);
      channels.delete(channelId);
    };
  };
}
