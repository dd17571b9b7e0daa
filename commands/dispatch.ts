import { presentIn } from '../src/cast/presence.js';
import type { Core } from '../src/core/core.js';
import { localeOf } from '../src/core/locale.js';
import type { Answer, CommandCall, CommandSpec, Suggestion } from '../src/domain/command.js';
import { messageOf, UnavailableError, UsageError } from '../src/domain/errors.js';
import { LIMITS } from '../src/domain/limits.js';
import { foldName } from '../src/domain/names.js';
import type { Inbox } from '../src/ports/inbox.js';
import { loadChannel, personasOf, serves } from '../src/store/channels.js';
import { isAdmin, loadSpace } from '../src/store/spaces.js';
import { plain } from '../src/text/format.js';
import { inEnglish, type Translate, WordedError } from '../src/text/messages.js';
import { servesPerson } from '../src/turn/intake.js';
import { COMMANDS } from './list.js';
import type { Command, Context } from './shared/command.js';
import { typed, usageOf } from './shared/format.js';
import { checkArguments, findCommand, lineOf, readOptions } from './shared/parse.js';

const MOST_SUGGESTIONS = 25;
/** Room for a command's name and its other options beside the longest message. */
const LONGEST_LINE = LIMITS.messageCharacters + 1000;

function specOf({ name, description, access, opensForm, options }: Command): CommandSpec {
  const specs = options.map(({ byName: _, synonyms: __, suggest, ...option }) => ({
    ...option,
    suggests: suggest !== undefined,
  }));
  return { name, description, access, opensForm, options: specs };
}

export async function commandContext(
  core: Core,
  { id, place, actor, at, upload }: Omit<CommandCall, 'invocation'>,
): Promise<Context> {
  const [space, { channel, parent, settings, castName }] = await Promise.all([
    loadSpace(core.store, place.space),
    loadChannel(core, place),
  ]);
  const [cast, locale] = await Promise.all([core.casts.of(space, castName), localeOf(core, space, place, actor.id)]);
  const present = presentIn(cast, personasOf(channel, parent));
  const here = { platform: core.platform(place.platform), space, channel, settings, cast, present, ...locale };
  return {
    id,
    place,
    actor,
    at,
    upload,
    core,
    ...here,
    admin: isAdmin(space, actor),
    commands: COMMANDS,
    warnings: [],
  };
}

/** Why this person may not run this command here, if they may not. */
async function refusal(context: Context, { name, access, works }: Command): Promise<string | undefined> {
  const { core, place, space, actor, admin, settings, t } = context;
  if (works === 'always') return undefined;
  const ownData = t('refusal.ownData', { privacy: typed(context, 'privacy'), forget: typed(context, 'forget') });
  if (!serves(core.policy, place))
    return `${t(place.kind === 'dm' && !core.policy.dms ? 'refusal.notInDms' : 'refusal.notHere')} ${ownData}`;
  if (!(await servesPerson(core, place, actor.id))) return `${t('refusal.notMember')} ${ownData}`;
  // Those who manage the space cannot be locked out of its settings.
  if (space.ignored.includes(actor.id) && !(actor.managesSpace && access === 'admin'))
    return `${t('refusal.ignored')} ${ownData}`;
  if (access === 'admin' && !admin) return t('refusal.adminsOnly', { command: typed(context, name) });
  if (works === 'listening' && settings.mode === 'off')
    return t('refusal.off', { command: typed(context, 'channel named') });
  return undefined;
}

async function execute(context: Context, invocation: CommandCall['invocation']): Promise<Answer> {
  const { core, place, t } = context;
  const line = lineOf(invocation);
  if (line.length > LONGEST_LINE) throw new UsageError(t('limit.lineLength', { most: LIMITS.messageCharacters }));
  const { command, rest } = findCommand(COMMANDS, line);
  const refused = await refusal(context, command);
  if (refused) return { text: refused, failed: true };

  let args: ReturnType<typeof checkArguments>;
  try {
    args = checkArguments(command.options, 'args' in invocation ? invocation.args : readOptions(command.options, rest));
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    const examples = command.examples.map((example) => typed(context, example)).join(', ');
    const usage = t(examples ? 'usage.lineWithExamples' : 'usage.line', {
      usage: typed(context, usageOf(command)),
      examples,
    });
    return { text: `${wordsOf(error, t)}\n${usage}`, failed: true };
  }
  const answer = await command.run(context, args);
  core.monitor.event('commandRun', { command: command.name, platform: place.platform });
  return { ...answer, text: [answer.text, ...context.warnings.map(plain)].join('\n\n') };
}

function wordsOf(error: UsageError, t: Translate): string {
  return plain(error instanceof WordedError ? error.wording(t) : error.message);
}

/** Only a `UsageError` is written for the caller. The others may name hosts and files, so they go to the log. */
async function run(core: Core, call: CommandCall): Promise<Answer> {
  let t = inEnglish;
  try {
    const context = await commandContext(core, call);
    t = context.t;
    return await execute(context, call.invocation);
  } catch (error) {
    if (error instanceof UsageError) return { text: wordsOf(error, t), failed: true };
    core.monitor.event('commandFailed', { platform: call.place.platform, cause: messageOf(error) });
    return { text: t(error instanceof UnavailableError ? 'failure.database' : 'failure.command'), failed: true };
  }
}

async function complete(core: Core, call: CommandCall, name: string, sought: string): Promise<Suggestion[]> {
  const { command } = findCommand(COMMANDS, lineOf(call.invocation));
  const option = command.options.find((candidate) => candidate.name === name);
  if (!option?.suggest) return [];
  const context = await commandContext(core, call);
  if (await refusal(context, command)) return [];
  return (await option.suggest(context.cast, context))
    .filter(({ label, value }) => foldName(`${label} ${value}`).includes(foldName(sought)))
    .slice(0, MOST_SUGGESTIONS);
}

/** Every command, for every platform. Buttons and forms come through `run` too, so each call is checked afresh. */
export function createCommands(core: Core): Pick<Inbox, 'commands' | 'run' | 'suggest'> {
  return {
    commands: COMMANDS.map(specOf),
    run: (call) => run(core, call),
    suggest: (call, option, sought) => complete(core, call, option, sought).catch(() => []),
  };
}
