import { terminalPerson } from '../../adapters/terminal/platform.js';
import { jsonScreen, textScreen } from '../../adapters/terminal/screens.js';
import { createModel } from '../app/models.js';
import { hasEndpoint, type Settings } from '../app/settings.js';
import { openSignals } from '../app/signals.js';
import { loadCast } from '../cast/load.js';
import { allFlagsBut, type Mode } from '../domain/channel.js';
import type { Decision } from '../domain/decision.js';
import { FEATURES } from '../features/list.js';
import { createMonitor } from '../infra/monitor/monitor.js';
import { type DryRun, dryRun } from '../turn/dry-run.js';
import { eachMessage } from './shared/input.js';
import { progressBar } from './shared/output.js';

function asJson({ addressed, speakers, signals, needsModel, source, stage, reason, ...rest }: Decision): string {
  const { crisis } = signals;
  const ids = speakers.map(({ persona }) => persona);
  return JSON.stringify({
    addressed,
    speakers: ids,
    distress: signals.distress || crisis,
    crisis,
    needsModel,
    source,
    stage,
    reason,
    signals,
    ...rest,
  });
}

function asText({ speakers, source, tone, stage, reason, needsModel }: Decision): string {
  const who = speakers.map(({ persona }) => persona).join(', ');
  if (!who) return `nobody (${source}): ${reason}`;
  return `${who} (${source}, ${tone}, ${stage}): ${reason}${needsModel ? ' That is a guess: the router model would be asked.' : ''}`;
}

async function canRoute(settings: Settings): Promise<boolean> {
  if (hasEndpoint(settings)) return true;
  const builtIn = await createModel(settings, () => {});
  await builtIn.close();
  return !builtIn.small;
}

export async function route(
  settings: Settings,
  { json = false, mode = 'dedicated' }: { json?: boolean; mode?: Mode },
): Promise<void> {
  const cast = await loadCast(settings.COTERIE_CAST);
  const hasRouter = await canRoute(settings);
  const monitor = createMonitor({ level: settings.COTERIE_LOG_LEVEL ?? 'warn', format: 'plain' });
  const { reader: signals, close } = await openSignals(settings, monitor, progressBar());
  // A chime-in is a matter of chance, so it is left out, and the same input always gives the same output.
  const channelSettings = { mode, pacing: settings.COTERIE_PACING, flags: allFlagsBut(['chimes']) };
  const channels = new Map<string | undefined, DryRun>();
  const { error } = json ? jsonScreen(process.stdout) : textScreen({ print: console.log, status() {} });
  try {
    await signals.prepare(cast);
    await eachMessage({ json, screen: { error } }, async ({ text, at, channel, author = 'User' }) => {
      const run =
        channels.get(channel) ??
        dryRun({
          features: FEATURES,
          cast,
          settings: channelSettings,
          signals,
          hasRouter,
          random: Math.random,
        });
      if (channel !== undefined) channels.set(channel, run);
      const decision = await run({ author: terminalPerson(author), text, at });
      console.log((json ? asJson : asText)(decision));
    });
  } finally {
    await close();
  }
}
