import type { Role } from '../../src/app/bot.js';
import { type FakeDiscord, startFakeDiscord } from '../../test/fakes/discord/index.js';
import { scratchFolder } from '../support/backends.js';
import type { Defer } from '../support/cleanup.js';
import { type Env, type Running, startCoterie } from '../support/processes.js';

export type Launcher = (launch: { cwd: string; env: Env }) => Running[];

export function coterie(roles: Role[], env: Env): Launcher {
  return (launch) => roles.map((role) => startCoterie(role, { ...launch, env: { ...launch.env, ...env } }));
}

/** Starts processes on a Discord stand-in and in a folder of their own, and waits until they are ready. */
export async function deploy(launcher: Launcher, env: Env, defer: Defer): Promise<FakeDiscord> {
  const discord = await startFakeDiscord();
  defer(discord.close);
  const processes = launcher({
    cwd: scratchFolder(defer),
    env: { ...env, DISCORD_TOKEN: discord.token, DISCORD_API_URL: discord.url },
  });
  defer(() => Promise.all(processes.map((each) => each.stop())));
  await Promise.all(processes.map(({ ready }) => ready));
  return discord;
}
