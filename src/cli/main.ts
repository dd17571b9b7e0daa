#!/usr/bin/env node
import { setFlagsFromString } from 'node:v8';
import { Command, CommanderError, InvalidArgumentError, Option } from 'commander';
import { hasPlatform } from '../app/adapters.js';
import { hasEndpoint, type Settings } from '../app/settings.js';
import { MODES } from '../domain/channel.js';
import { CoterieError, UsageError } from '../domain/errors.js';
import { VERSION } from '../util/package.js';
import { addKnowledgeCommands } from './knowledge-commands.js';
import { loadSettings } from './shared/env-file.js';
import { exitOnceWritten, ignoreClosedOutput } from './shared/output.js';

const json = (): Option => new Option('--json', 'read and write JSON Lines');
const mode = (): Option => new Option('--mode <mode>', 'when the cast answers (default: dedicated)').choices(MODES);
const name = (meaning: string): Option => new Option('--name <name>', meaning).argParser(notEmpty);

function notEmpty(typed: string): string {
  if (!typed.trim()) throw new InvalidArgumentError('Give a name, or leave the option out.');
  return typed.trim();
}

/**
 * On a machine with much memory, V8 lets the heap grow to four times the live data, and the young generation to 32 MB.
 * This must run before the app is loaded, because loading it is what grows the young generation.
 */
function keepHeapSmall(): void {
  setFlagsFromString('--heap-growing-percent=20');
  setFlagsFromString('--semi-space-growth-factor=1');
}

/** At a keyboard, a model that nobody has chosen is asked for rather than downloaded. */
async function settingsWithModel(): Promise<Settings> {
  const settings = loadSettings();
  const isChosen = hasEndpoint(settings) || settings.COTERIE_BUILT_IN_MODEL;
  return isChosen || !process.stdin.isTTY || !process.stdout.isTTY
    ? settings
    : (await import('./init.js')).chooseModel();
}

// Each command is imported only when it is run, so that none waits for another's libraries to load.
const program = new Command('coterie')
  .description(
    'A cast of AI personas for your group chat. With no command: start if a platform token is set, else chat.',
  )
  .version(VERSION)
  .showHelpAfterError('Run "coterie --help" to see the commands and their options.')
  .exitOverride();

program
  .command('start')
  .description('run the bot on Discord and Slack')
  .addOption(
    new Option('--role <role>', 'a gateway receives, a worker answers')
      .choices(['all', 'gateway', 'worker'])
      .default('all'),
  )
  .hook('preAction', keepHeapSmall)
  .action(async ({ role }) => (await import('./start.js')).start(loadSettings(), role));

program
  .command('chat')
  .description('talk to the cast in the terminal')
  .addOption(json())
  .addOption(mode())
  .addOption(name('what the cast calls you').default('User'))
  .action(async (options) =>
    (await import('./chat.js')).chat(options.json ? loadSettings() : await settingsWithModel(), options),
  );

program
  .command('web')
  .description('talk to the cast in a browser, and serve the dashboard; needs no platform')
  .addOption(name('what the cast calls you').default('User'))
  .option('--no-open', 'print the sign-in link without opening it')
  .action(async (options) => (await import('./web.js')).web(await settingsWithModel(), options));

program
  .command('dashboard')
  .description('print a single-use link that signs in to the dashboard of a running Coterie')
  .option('--space <space>', 'local, discord:SERVER_ID or slack:WORKSPACE_ID', 'local')
  .addOption(name('the name that your changes are recorded under; in local, by default the last one used'))
  .action(async (options) => (await import('./web.js')).dashboard(loadSettings(), options));

program
  .command('route')
  .description('show who would answer each line of input, and why; stores nothing and calls no chat model')
  .addOption(json())
  .addOption(mode())
  .action(async (options) => (await import('./route.js')).route(loadSettings(), options));

program
  .command('eval')
  .description('score the router model on labelled messages; makes up to four calls for each of --rows')
  .option('--rows <count>', 'the most to take from each of the four sets', '50')
  .option('--misses', 'list the messages that were decided wrongly')
  .action(async (options) => (await import('./eval.js')).evaluate(loadSettings(), options));

program
  .command('init')
  .description('set up a model, Discord and Slack, and write .env')
  .action(async () => (await import('./init.js')).init());

program
  .command('doctor')
  .description('check each setting against the real service')
  .option('--alert', 'also send a test alert')
  .action(async (options) => (await import('./doctor.js')).doctor(loadSettings(), options));

const cast = program.command('cast').description('make and check casts');
cast
  .command('new')
  .description('write a small cast to start from')
  .argument('<dir>', 'a new or empty folder')
  .action(async (dir) => (await import('./cast.js')).newCast(dir));
cast
  .command('check')
  .description("list the mistakes in a cast's files")
  .argument('[dir]', 'a folder or a built-in cast (default: the casts that the settings name)')
  .action(async (dir) => (await import('./cast.js')).check(dir, loadSettings));

cast
  .command('unpack')
  .description('write a cast that "/casts export" gave as a folder')
  .argument('<file>')
  .argument('<dir>', 'a new or empty folder')
  .action(async (file, dir) => (await import('./unpack.js')).unpackCast(file, dir));

const persona = program.command('persona').description('work with personas');
persona
  .command('import')
  .description('turn a character card into a persona file')
  .argument('<file>', 'a character card or file, as PNG, JSON, YAML or CHARX')
  .requiredOption('--into <dir>', "the cast's folder")
  .option('--name <name>', "in place of the card's name")
  .action(async (file, options) => (await import('./cast.js')).importPersona(file, options));
persona
  .command('export')
  .description('print a persona as a V2 character card')
  .argument('<name>')
  .option('--cast <cast>', "a built-in cast's name, or a folder", 'friends')
  .action(async (name, options) => (await import('./cast.js')).exportPersona(name, options));

addKnowledgeCommands(program);

program
  .command('simulate')
  .description('watch the cast learn from simulated people, in a scratch database')
  .option('--world <name>', 'plain, sparse, indifferent, flip, crowd or dishonest', 'plain')
  .option('--conversations <count>', 'how many', '300')
  .option('--seed <number>', 'the same seed gives the same people', '1')
  .option('--cast <cast>', "a built-in cast's name, or a folder (default: friends)")
  .option('--keep <dir>', 'leave the scratch database in this new or empty folder')
  .option('--json', 'print the result as JSON')
  .addOption(new Option('--dashboard', 'then show the results in a browser, until Ctrl-C').conflicts('json'))
  .action(async (options) => (await import('./simulate.js')).simulate(options));

program
  .command('jobs')
  .description('work with queued jobs')
  .command('retry')
  .description('queue again the jobs that were set aside')
  .action(async () => (await import('./jobs.js')).retry(loadSettings()));

const memory = program.command('memory').description("load and search a terminal channel's memory");
const channel = (): Option => new Option('--channel <channel>', 'the terminal channel').default('main');

memory
  .command('import')
  .description('load a transcript in JSON Lines, or a Slack or Discord export; calls no chat model')
  .argument('<file>')
  .addOption(channel())
  .action(async (file, options) => (await import('./memory.js')).importMemory(loadSettings(), file, options));

memory
  .command('search')
  .description('show what the cast would recall for each question on standard input')
  .addOption(channel())
  .addOption(json())
  .option('--limit <count>', 'the most messages for each question', '10')
  .action(async (options) => (await import('./memory.js')).searchMemory(loadSettings(), options));

program
  .command('mcp')
  .description("serve people's working context and recall to other programs, over MCP on stdio")
  .option('--space <space>', 'the one space to serve', 'local')
  .action(async (options) => (await import('./mcp.js')).mcp(loadSettings(), options));

program
  .command('migrate')
  .description('copy the embedded store into MongoDB')
  .action(async () => (await import('./store.js')).migrate(loadSettings()));

program
  .command('backup')
  .description('write a restorable copy of the store')
  .argument('[file]')
  .action(async (file) => (await import('./store.js')).backup(loadSettings(), file));

program
  .command('restore')
  .description('load a backup into an empty store')
  .argument('<file>')
  .action(async (file) => (await import('./store.js')).restore(loadSettings(), file));

program
  .command('encrypt')
  .description('encrypt the embedded store and later backups; makes a key if there is none')
  .action(async () => (await import('./store.js')).encrypt(loadSettings()));

program
  .command('erase')
  .description('erase all that was said, learned and set in a server or workspace')
  .argument('<space>', 'local, discord:SERVER_ID, discord:dm:USER_ID or slack:WORKSPACE_ID')
  .option('--yes', 'do it; without this, only say what would go')
  .action(async (space, options) => (await import('./store.js')).erase(loadSettings(), space, options));

function exitStatus(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
  // Anything else is a bug, and its stack is what a report needs.
  console.error(error instanceof CoterieError ? error.message : error);
  return error instanceof UsageError ? 2 : 1;
}

ignoreClosedOutput();
try {
  const given = process.argv.slice(2);
  await program.parseAsync(given.length > 0 ? given : [hasPlatform(loadSettings()) ? 'start' : 'chat'], {
    from: 'user',
  });
} catch (error) {
  process.exitCode = exitStatus(error);
}
exitOnceWritten();
