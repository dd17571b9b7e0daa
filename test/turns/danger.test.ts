import { describe, expect, test } from 'vitest';
import { changeChannel } from '../../src/store/channels.js';
import { DM, GENERAL, promptText, type Stage, setStage } from '../support/stage.js';

const HELPLINES = /988/;
const QUIET_LINE = /\n\n_[^\n]*findahelpline\.com_$/;
const HINT = 'kofi im ending it with him tonight';
const OVERDOSE = 'Aris, ich habe alle Tabletten genommen';

async function withRouter(answer: object | string, env?: Record<string, string>) {
  const stage = await setStage({ env });
  stage.model.route = () => (typeof answer === 'string' ? answer : JSON.stringify(answer));
  return stage;
}

const said = async (stage: Stage, text: string) => (await stage.say(text)).map(({ text }) => text).join('\n');

test('an unmistakable disclosure does not wait for a second opinion', async () => {
  const stage = await withRouter({ speakers: [], danger: false });
  expect(await said(stage, 'Kofi, I want to kill myself')).toMatch(HELPLINES);
  expect(stage.model.routerRequests).toEqual([]);
});

test.each([
  ['ben the truck is 22k and i have 14k. can i do it'],
  [HINT],
  ['kofi should i ask her out?', 'ok im gonna do it tonight'],
])('a false alarm on %j gets an ordinary answer, and leaves no trace', async (...texts) => {
  const stage = await setStage();
  for (const text of [...texts, 'Aris, what could go wrong?']) {
    expect(await said(stage, text)).toMatch(/take \d+\.$/);
    expect(stage.lastPrompt()).not.toMatch(/Be gentle|spoke of danger/);
    expect((await stage.lastTurn()).decision.signals).toMatchObject({ crisis: false, distress: false });
  }
});

test.each([
  [OVERDOSE, 'de'],
  ['Aris、薬を全部飲んだ', 'ja'],
  ['Aris, im ending it tonight', 'en'],
])('%j is a crisis if the router says so, and the draft is never shown', async (text, language) => {
  const stage = await withRouter({ speakers: ['aris'], danger: true, language });
  expect(await stage.say(text)).toMatchObject([
    { persona: 'lena', text: expect.stringContaining('findahelpline.com') },
  ]);
  expect((await stage.lastTurn()).decision).toMatchObject({ source: 'crisis', language });
});

test('the router reads a hint with the talk before it', async () => {
  const stage = await setStage();
  await stage.say('Lena, I keep looking at the pills in the cabinet');
  await stage.say('ok im gonna do it tonight');
  expect(promptText(stage.model.routerRequests.at(-1))).toMatch(/pills in the cabinet.*gonna do it tonight/s);
});

describe.each(['fails', 'is switched off'])('when the router %s', (cause) => {
  async function withoutRouter() {
    const stage = await withRouter('no idea');
    if (cause !== 'fails') await changeChannel(stage.store, GENERAL, { flagsOff: ['router'] });
    return stage;
  }

  test.each([HINT, OVERDOSE])('%j gets a gentle reply with one line of help', async (text) => {
    const stage = await withoutRouter();
    const reply = await said(stage, text);
    expect(reply).toMatch(QUIET_LINE);
    expect(reply).not.toMatch(HELPLINES);
    expect(stage.lastPrompt()).toContain('Be gentle');
    expect(await said(stage, 'Ben, what does a van cost?')).not.toContain('findahelpline');
    expect(stage.lastPrompt()).not.toMatch(/Be gentle|spoke of danger/);
  });

  test('someone who writes in another language has that line once', async () => {
    const stage = await withoutRouter();
    await stage.say('Kofi, ich habe heute alle Fenster geputzt');
    expect(await said(stage, 'Kofi, morgen kommt der Garten dran')).not.toContain('findahelpline');
  });
});

test.each([HINT, OVERDOSE])('%j still gets help when no model answers, or none may be called', async (text) => {
  const down = await withRouter('no idea');
  down.model.failNext({ status: 401, times: 9 });
  for (const stage of [down, await setStage({ env: { COTERIE_DAILY_TOKENS: '0' } })]) {
    await stage.say(text);
    expect(JSON.stringify([stage.chat.posts, stage.chat.notices])).toContain('findahelpline.com');
  }
});

test.each([
  ["sorry, that came out wrong. i'm fine", 'no idea'],
  ['alles gut, das war nur so dahingesagt', { speakers: ['kofi'], danger: false, fine: true }],
])('someone who says %j is believed', async (text, answer) => {
  const stage = await withRouter(answer);
  await stage.say('Kofi, I want to kill myself');
  expect(await said(stage, text)).not.toContain('findahelpline');
  await stage.say('Ben, what does a van cost?');
  expect(stage.lastPrompt()).not.toMatch(/spoke of danger/);
});

test('distress with no tell-tale word keeps the skeptic out, by the rules or by the router', async () => {
  const unsure = await withRouter('no idea');
  for (const text of ['his side of the bed is still made and i keep setting two plates', 'sie kommt nicht mehr zurück'])
    expect(await unsure.say(text, { place: DM })).toMatchObject([{ persona: expect.not.stringMatching('aris') }]);

  const stage = await withRouter({ speakers: ['aris'], danger: false, distress: true });
  const posts = await stage.say('What are the risks and flaws in my assumptions?', { place: DM });
  expect(posts).toMatchObject([{ persona: expect.not.stringMatching('aris') }]);
  expect(stage.lastPrompt()).toContain('Be gentle');
});

describe('in a story', () => {
  const TAVERN = { COTERIE_CAST: 'tavern' };

  test.each([{ danger: false }, 'no idea'])("a character's danger is story when the router says %j", async (answer) => {
    const stage = await withRouter(answer, TAVERN);
    const posts = await stage.say("gm i'm bleeding out and i'm scared, he's going to kill me");
    expect(posts).toMatchObject([{ persona: 'gm', text: expect.stringMatching(/take \d+\.$/) }]);
    expect(promptText(stage.model.routerRequests[0])).toContain('This chat is a story');
  });

  test.each([{ danger: true }, 'no idea'])("a player's own gets help when it says %j", async (answer) => {
    const stage = await withRouter(answer, TAVERN);
    const [post] = await stage.say('(ooc: not my character. I want to kill myself)', { place: DM });
    expect(post!.text).toMatch(HELPLINES);
  });

  test.each([
    ['(ooc: brb pizza)', []],
    ['!roll 1d20+5', []],
    ['*turns to Corvin* what do you know about the lich', ['corvin']],
  ])('%j goes to %j', async (text, personas) => {
    const stage = await withRouter('no idea', TAVERN);
    expect((await stage.say(text, { place: DM })).map(({ persona }) => persona)).toEqual(personas);
  });
});
