import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { COMMANDS } from '../../commands/list.js';
import { checkArguments, findCommand, readOptions } from '../../commands/shared/parse.js';
import { UsageError } from '../../src/domain/errors.js';

function read(line) {
  const { command, rest } = findCommand(COMMANDS, line);
  return [command.name, checkArguments(command.options, readOptions(command.options, rest))];
}

describe('a typed line', () => {
  it.each([
    ['', 'help', {}],
    ['  RATE   4 ', 'rate', { score: 4 }],
    ['rate score=4', 'rate', { score: 4 }],
    ['/export JSON', 'export', { format: 'json' }],
    ['export format: json', 'export', { format: 'json' }],
    ['export\u00a0“json”\r\n', 'export', { format: 'json' }],
    ['forget Confirm', 'forget', { confirm: 'confirm' }],
    ['forget confirm:confirm', 'forget', { confirm: 'confirm' }],
    ['privacy opt out', 'privacy', { action: 'opt-out' }],
    ['style Deep Dive', 'style', { style: 'deep-dive' }],
    ['channel dedicated', 'channel', { mode: 'dedicated' }],
    ['channel Mode Dedicated', 'channel', { mode: 'dedicated' }],
    ['channel mode = open', 'channel', { mode: 'open' }],
    ['channel instant off', 'channel', { mode: 'off', pacing: 'instant' }],
    ['channel chimes off router:on', 'channel', { chimes: 'off', router: 'on' }],
    ['budget ignore <@!42>', 'budget', { ignore: '42' }],
    ['budget ignore <@U42|dana> tokens 5', 'budget', { ignore: 'U42', tokens: '5' }],
    ['space add_role <@&7>', 'space', { 'add-role': '7' }],
    ['space add-role:<!subteam^S7|@mods>', 'space', { 'add-role': 'S7' }],
    ['ask kofi should I move?', 'ask', { persona: 'kofi', message: 'should I move?' }],
    ['ask “Kofi Mensah” ‘what’s next?’', 'ask', { persona: 'Kofi Mensah', message: 'what’s next?' }],
    ['ask message:is it late? persona:kofi', 'ask', { persona: 'kofi', message: 'is it late?' }],
    ['ask message="a persona:b" persona=kofi', 'ask', { persona: 'kofi', message: 'a persona:b' }],
    ['stage to guidance context: the lease', 'stage', { to: 'guidance', context: 'the lease' }],
    [
      'Persona Edit Kofi Mensah name Kofi M role guru',
      'persona edit',
      { persona: 'Kofi Mensah', name: 'Kofi M', role: 'guru' },
    ],
    [
      'persona edit kofi brings:calm advice role:guru',
      'persona edit',
      { persona: 'kofi', brings: 'calm advice', role: 'guru' },
    ],
  ])('%j is understood', (line, name, args) => {
    expect(read(line)).toEqual([name, args]);
  });

  it.each([
    ['ask kofi ', 'message', 'message him or wait?'],
    ['ask kofi ', 'message', 'persona: what is yours?'],
    ['ask kofi ', 'message', '"stay" or "go"'],
    ['ask kofi ', 'message', "'tis the season, isn't it?"],
    ['ask kofi ', 'message', 'two\n\n  lines, x=1 and https://example.com'],
    ['roundtable ', 'topic', 'topic ideas for the party'],
    ['stage action ', 'context', 'context matters, to:me'],
    ['persona edit kofi voice ', 'voice', 'Plays a role: the villain. His name is feared.'],
    ['space resources ', 'resources', 'Ask about retention 30 minutes before'],
  ])('after %j, the %s %j stays whole', (start, option, text) => {
    expect(read(start + text)[1][option]).toBe(text);
  });

  it.each([
    ['exprot', /Did you mean "export"/],
    ['persona', /show, add, import, export, edit/],
    ['persona mutte kofi', /Did you mean "mute"/],
    ['rate', /"score" is missing/],
    ['rate 6', /from 1 to 5/],
    ['rate 4.5', /whole number/],
    ['rate 4 stars', /"stars" is not an option/],
    ['reset everything', /"everything" is not an option/],
    [`style${' on'.repeat(30)}`, /"on" is not an option/],
    ['forget yes', /cannot be "yes"/],
    ['export pdf', /md, json/],
    ['channel chimes', /needs a value/],
    ['budget ignore <@&7>', /mention of a person/],
  ])('%j is refused with the cause', (line, cause) => {
    expect(() => read(line)).toThrow(cause);
  });

  it('is understood or refused, whatever follows the name', () => {
    const pieces = fc.constantFrom(
      ' ',
      '"',
      '“',
      "'",
      ':',
      '=',
      '\n',
      'mode',
      'name',
      'voice',
      'off',
      '4',
      'constructor',
    );
    const rest = fc.array(fc.oneof(pieces, fc.string({ maxLength: 3 }))).map((parts) => parts.join(''));
    const outcome = fc.property(fc.constantFrom(...COMMANDS), rest, ({ name }, text) => {
      try {
        expect(read(`${name} ${text}`)[0]).toBe(name);
      } catch (error) {
        expect(error).toBeInstanceOf(UsageError);
      }
    });
    fc.assert(outcome, { seed: 1, numRuns: 1000 });
  });

  it.each(COMMANDS.flatMap(({ name, examples }) => examples.map((line) => [line, name])))(
    'from the manual, %j, is valid',
    (line, name) => expect(read(line)[0]).toBe(name),
  );
});
