import { type Command, InvalidArgumentError } from 'commander';
import type { EditScope } from '../features/learning/admin/input.js';
import { loadSettings } from './kit/environment.js';
import type { Report } from './kit/library.js';

type Work = (scope: EditScope, command: Command) => Promise<Report>;

const playbooks = (): Promise<typeof import('./playbooks.js')> => import('./playbooks.js');
const archetypes = (): Promise<typeof import('./archetypes.js')> => import('./archetypes.js');
const figures = (): Promise<typeof import('./stats.js')> => import('./stats.js');

function wholeNumber(least: number, most: number): (typed: string) => number {
  return (typed) => {
    const value = /^\d+%?$/.test(typed) ? Number.parseInt(typed, 10) : Number.NaN;
    if (value >= least && value <= most) return value;
    throw new InvalidArgumentError(`It must be a whole number from ${least} to ${most}.`);
  };
}

/** A command that works on what one space knows. */
function add(parent: Command, usage: string, description: string, work: Work): Command {
  const command = parent
    .command(usage)
    .description(description)
    .option('--space <id>', 'local, discord:<server id> or slack:<workspace id>', 'local')
    .option('--cast <name>', 'the cast whose knowledge it is (default: COTERIE_CAST)')
    .option('--json', 'print JSON');
  return command.action(async () => {
    const { withLibrary } = await import('./kit/library.js');
    await withLibrary(loadSettings(), command.opts(), (scope) => work(scope, command));
  });
}

function addPlaybooks(group: Command): void {
  add(group, 'list', 'list the playbooks, and how each has done', async (e) => (await playbooks()).list(e));
  add(group, 'show <id>', "show a playbook's steps and record", async (e, { processedArgs: [id] }) =>
    (await playbooks()).show(e, id),
  );
  add(group, 'export [id]', 'print the playbooks, or one, as YAML', async (e, { processedArgs: [id] }) =>
    (await playbooks()).exportYaml(e, id),
  );
  add(group, 'import [file]', 'add and replace playbooks from YAML', async (e, { processedArgs: [file] }) =>
    (await playbooks()).importYaml(e, file),
  );
  add(group, 'history <id>', 'show who changed what', async (e, { processedArgs: [id] }) =>
    (await playbooks()).history(e, id),
  );
  add(group, 'rollback <id>', 'bring back an earlier version', async (e, { processedArgs: [id, version] }) =>
    (await playbooks()).rollback(e, id, version),
  ).argument('[version]', 'default: the one before', wholeNumber(0, 1_000_000));
  add(group, 'canary <id>', 'give the latest steps to only some conversations', async (e, { processedArgs }) =>
    (await playbooks()).canary(e, processedArgs[0], processedArgs[1]),
  ).argument('<percent>', '100 ends the canary', wholeNumber(1, 100));
  const switches = [
    ['pin', 'always use a playbook, with no trials or control'],
    ['unpin', 'let the evidence decide on it again'],
    ['disable', 'stop using a playbook, and keep it'],
    ['enable', 'use it again'],
  ] as const;
  for (const [name, purpose] of switches) {
    add(group, `${name} <id>`, purpose, async (e, { processedArgs: [id] }) => (await playbooks()).flip(e, name, id));
  }
}

function addArchetypes(group: Command): void {
  add(group, 'list', 'list the archetypes', async (e) => (await archetypes()).list(e));
  const changes = [
    ['rename', '<id> <name>', 'give one another name'],
    ['merge', '<id> <into>', "give one's people and playbooks to another"],
    ['retire', '<id>', 'match nobody to one any more'],
    ['restore', '<id>', 'undo a merge or a retirement'],
  ] as const;
  for (const [action, operands, description] of changes) {
    add(group, `${action} ${operands}`, description, async (e, { processedArgs: [id, to] }) =>
      (await archetypes()).change(e, action, id, to),
    );
  }
}

export function addKnowledgeCommands(program: Command): void {
  addPlaybooks(program.command('playbooks').description("inspect, tune and move a space's playbooks"));
  addArchetypes(program.command('archetypes').description('inspect the ways of writing that a space recognises'));
  const insights = program.command('insights').description('inspect the lessons drawn from conversations');
  add(insights, 'list', 'list the hundred strongest', async (e, command) =>
    (await figures()).insights(e, command.opts().retired),
  ).option('--retired', 'those that are no longer used');
  add(program, 'stats', 'show how conversations have gone, and whether playbooks help', async (e, command) =>
    (await figures()).stats(e, command.opts().days),
  ).option('--days <days>', 'how far back to look (default: 30)', wholeNumber(1, 365));
}
