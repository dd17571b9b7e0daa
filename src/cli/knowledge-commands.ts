import { type Command, InvalidArgumentError } from 'commander';
import type { EditScope } from '../features/learning/admin/input.js';
import type { Report } from './knowledge.js';
import { loadSettings } from './shared/env-file.js';

/** `run` is loaded only when one of these commands is run. */
type Work = (run: typeof import('./knowledge.js'), scope: EditScope, command: Command) => Promise<Report>;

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
    const run = await import('./knowledge.js');
    await run.withKnowledge(loadSettings(), command.opts(), (scope) => work(run, scope, command));
  });
}

function addPlaybooks(group: Command): void {
  add(group, 'list', 'list the playbooks, and how each has done', (run, scope, command) =>
    run.showPlaybooks(scope, command.opts().guesses),
  ).option('--guesses', 'also those that learning is trying, with no evidence yet');
  add(group, 'show <id>', "show a playbook's steps and record", (run, scope, { processedArgs: [id] }) =>
    run.showPlaybook(scope, id),
  );
  add(group, 'export [id]', 'print the playbooks, or one, as YAML', (run, scope, { processedArgs: [id] }) =>
    run.exportYaml(scope, id),
  );
  add(group, 'import [file]', 'add playbooks from YAML, and apply its edits', (run, scope, command) =>
    run.importYaml(scope, command.processedArgs[0], command.opts().dryRun),
  ).option('--dry-run', 'only show what would change');
  add(group, 'history <id>', 'show who changed what', (run, scope, { processedArgs: [id] }) =>
    run.showHistory(scope, id),
  );
  add(group, 'rollback <id>', 'bring back an earlier version', (run, scope, { processedArgs: [id, version] }) =>
    run.rollBackPlaybook(scope, id, version),
  ).argument('[version]', 'default: the one before', wholeNumber(0, 1_000_000));
  add(group, 'canary <id>', 'give the latest steps to only some conversations', (run, scope, { processedArgs }) =>
    run.changeCanary(scope, processedArgs[0], processedArgs[1]),
  ).argument('<percent>', '100 ends the canary', wholeNumber(1, 100));
  const toggles = [
    ['pin', 'always use a playbook, with no trials or control'],
    ['unpin', 'let the evidence decide on it again'],
    ['disable', 'stop using a playbook, and keep it'],
    ['enable', 'use it again'],
  ] as const;
  for (const [name, purpose] of toggles) {
    add(group, `${name} <id>`, purpose, (run, scope, { processedArgs: [id] }) => run.toggle(scope, name, id));
  }
}

function addArchetypes(group: Command): void {
  add(group, 'list', 'list the archetypes', (run, scope) => run.showArchetypes(scope));
  const changes = [
    ['rename', '<id> <name>', 'give one another name'],
    ['merge', '<id> <into>', "give one's people and playbooks to another"],
    ['retire', '<id>', 'match nobody to one any more'],
    ['restore', '<id>', 'undo a merge or a retirement'],
  ] as const;
  for (const [action, operands, description] of changes) {
    add(group, `${action} ${operands}`, description, (run, scope, { processedArgs: [id, to] }) =>
      run.editArchetype(scope, action, id, to),
    );
  }
}

export function addKnowledgeCommands(program: Command): void {
  addPlaybooks(program.command('playbooks').description("inspect, tune and move a space's playbooks"));
  addArchetypes(program.command('archetypes').description('inspect the ways of writing that a space recognises'));
  const insights = program.command('insights').description('inspect the lessons drawn from conversations');
  add(insights, 'list', 'list those that several people’s conversations support', (run, scope, command) =>
    run.showInsights(scope, command.opts().retired),
  ).option('--retired', 'those that are no longer used');
  add(program, 'stats', 'show what was learned, and whether playbooks help', (run, scope, command) =>
    run.showStats(scope, command.opts().days),
  ).option('--days <days>', 'how far back to look (default: 30)', wholeNumber(1, 365));
}
