import { IntlMessageFormat } from 'intl-messageformat';
import { describe, expect, it } from 'vitest';
import { LANGUAGES, messagesIn, translator } from '../../src/text/messages.js';
import { lookBack } from '../../src/turn/look-back.js';
import { setStage } from '../support/stage.js';

/** The names of a message's values, and the cases of each choice. */
function placeholders(elements): string[] {
  return elements.flatMap(({ type, value, options = {} }) => [
    ...(type === 0 || value === undefined ? [] : [value]),
    ...(type === 5 ? Object.keys(options).map((choice) => `${value}=${choice}`) : []),
    ...Object.values<any>(options).flatMap((option) => placeholders(option.value)),
  ]);
}

const shapeOf = (language: string) =>
  Object.entries(messagesIn(language))
    .map(([key, text]) => [key, [...new Set(placeholders(new IntlMessageFormat(text, language).getAst()))].sort()])
    .sort();

it('ships seven', () => expect(LANGUAGES.toSorted()).toEqual(['de', 'en', 'es', 'fr', 'ja', 'pl', 'pt']));

describe.each(LANGUAGES.filter((language) => language !== 'en'))('%s', (language) => {
  it('has every key and placeholder, says how it was made, and gives help that is found anywhere', () => {
    expect(shapeOf(language)).toEqual(shapeOf('en'));
    expect(messagesIn(language).about).toContain('model-translated');
    for (const key of ['crisis.resources', 'crisis.quietLine'])
      expect(messagesIn(language)[key]).toContain('findahelpline.com');
  });
});

it("gives members the welcome, commands, refusals, failures and limits in the space's language", async () => {
  const t = translator('es');
  const { run, say, chat, model } = await setStage();
  await run('space language:Español', { by: 'Admin' });
  await say('Kofi, hola');
  expect(chat.notices[0]!.text).toMatch(/^Te presentamos a .* y Maya Chen.*El elenco aprende/s);
  expect((await run('help')).text).toContain(t('command.forget'));
  expect((await run('stats')).text).toContain('es para administradores');
  expect((await run('rate nueve')).text).toMatch(/número entero.*Uso:/s);
  expect((await run('ask nadie hola')).text).toContain('Nadie del elenco');
  model.failNext({ status: 401 });
  await say('Kofi, ¿sigues ahí?');
  expect(chat.notices.at(-1)!.text).toContain(t('failure.key'));
  await run('budget 1', { by: 'Admin' });
  await say('Kofi, ¿y ahora?');
  expect(chat.notices.at(-1)!.text).toContain(t('limit.budget'));
});

it("takes the platform's language by default, and a crisis follows that of the message", async () => {
  const { run, say, model } = await setStage({ platform: { localeOf: async () => ({ language: 'pt-BR' }) } });
  expect((await run('reminders')).text).toBe(translator('pt')('reminders.none'));
  model.route = () => '{"speakers": ["aris"], "danger": true, "language": "de"}';
  model.failNext({ status: 401, times: 9 });
  const [post] = await say('Aris, ich habe alle Tabletten genommen');
  for (const key of ['crisis.reply', 'crisis.resources', 'crisis.prepared'] as const)
    expect(post!.text).toContain(translator('de')(key));
});

it.each(['Ben, resume la última hora', 'Ben, fass die letzte Stunde zusammen', 'Ben、過去1時間をまとめて'])(
  'reads further back for %j',
  async (text) => {
    expect(lookBack(text, 7_200_000, 'UTC')).toBe(3_600_000);
  },
);
