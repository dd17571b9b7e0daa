import { describe, expect, test } from 'vitest';
import type { Place } from '../../src/domain/place.js';
import { DAY, MINUTE } from '../../src/domain/time.js';
import { Insight, knowledgeId } from '../../src/features/learning/schemas.js';
import { DM, GENERAL, virtualClock } from '../support/stage.js';
import { cast, ELSEWHERE, LOCAL, setDashboard } from './rig.js';

const BACKROOM: Place = { ...GENERAL, id: 'backroom', kind: 'private' };
const key = 'anxious-planner';
const script = { name: 'House style', archetype: null, steps: [{ roles: ['guru'], tone: 'gentle' }] };

describe('overview', () => {
  test('counts conversations, sources, speakers, waits and tokens by day, in its own space only', async () => {
    const clock = virtualClock();
    const { say, send, answer, run, signIn } = await setDashboard({ clock });
    await say('Kofi, should I move?');
    clock.time += DAY;
    await say('Lunch, anyone?', { by: 'Eli' });
    await send('Ben and Lena, what would it cost?');
    clock.time += 4000;
    await answer();
    await say('I want to kill myself', { place: DM });
    await say('Maya, hello?', { place: ELSEWHERE });
    await run('budget 5000', { by: 'Admin' });

    const { body } = await (await signIn()).get('overview');
    expect(body.days.slice(-3)).toMatchObject([
      { conversations: 0, turns: 0, tokens: 0 },
      { conversations: 1, turns: 1 },
      { conversations: 2, turns: 2 },
    ]);
    expect(body.days.at(-1).tokens).toBeGreaterThan(0);
    expect(body).toMatchObject({
      dailyTokens: 5000,
      sources: [
        { label: 'address', count: 2 },
        { label: 'rule', count: 1 },
      ],
      speakers: [
        { label: '1', count: 2 },
        { label: '2', count: 1 },
      ],
    });
    expect(body.waits.filter(({ count }) => count > 0)).toEqual([
      { label: '0–1 s', count: 2 },
      { label: '3–5 s', count: 1 },
    ]);
  });
});

describe('decisions', () => {
  test('show a public turn without its author, and no trace of one in a DM or a private channel', async () => {
    const { say, signIn } = await setDashboard();
    await say('Kofi, should I move?');
    await say('I feel hopeless about Larkfield', { place: DM });
    await say('Ben, is Larkfield a mistake?', { place: BACKROOM });
    await say('Maya, and you?', { place: { ...BACKROOM, id: 'aside', thread: { parent: GENERAL.id } } });
    const admin = await signIn();
    const { body } = await admin.get('decisions');
    expect(body).toMatchObject({
      next: null,
      decisions: [{ said: 'Kofi, should I move?', channel: { id: 'general' } }],
    });
    expect(JSON.stringify(body)).not.toMatch(/dana|Larkfield|backroom/i);
    expect((await admin.get('channels')).body.channels).toMatchObject([{ id: 'general' }]);
  });

  test('keep out what was said while a channel was private, and all of one that is private now', async () => {
    const { say, signIn } = await setDashboard();
    const admin = await signIn();
    const shown = async () => (await admin.get('decisions')).body.decisions.map(({ said }) => said);
    await say('Ben, between us?', { place: BACKROOM });
    await say('Ben, in the open?', { place: { ...BACKROOM, kind: 'public' } });
    expect(await shown()).toEqual(['Ben, in the open?']);
    await say('Ben, closed again?', { place: BACKROOM });
    expect(await shown()).toEqual([]);
  });

  test('leave out someone who has opted out, and the text of a deleted message', async () => {
    const { say, run, inbox, signIn } = await setDashboard();
    await say('Kofi, should I move?', { id: 'gone' });
    await inbox.remove(GENERAL, 'gone');
    await run('privacy opt-out', { by: 'Eli' });
    await say('Ben, what about me?', { by: 'Eli' });
    expect((await (await signIn()).get('decisions')).body.decisions).toMatchObject([{ said: null, private: false }]);
  });

  test('show the operator the private turns on their machine, with the text of their own alone', async () => {
    const { say, signIn } = await setDashboard();
    await say('Kofi, is Larkfield a mistake?', { place: LOCAL });
    await say('Ben, hello', { place: LOCAL, by: 'Admin' });
    const operator = await signIn(LOCAL);
    const { body } = await operator.get('decisions');
    expect(body.decisions).toMatchObject([{ said: 'Ben, hello' }, { private: true, said: null, replies: [] }]);
    expect(JSON.stringify(body)).not.toContain('Larkfield');
    expect((await operator.get('decisions', { text: 'Larkfield' })).body.decisions).toEqual([]);
  });

  test("keep a person's preferences to themselves", async () => {
    const { say, run, signIn } = await setDashboard();
    await run('memory avoid aris');
    await run('memory favourite maya');
    await say('what should I cook?', { mentionsBot: true });
    const { body } = await (await signIn()).get('decisions');
    expect(body.decisions).toMatchObject([{ decision: { source: 'preference' } }]);
    expect(JSON.stringify(body.decisions)).not.toMatch(/favourite|avoided/);
  });

  test('come in pages that skip and repeat nothing, though turns share an instant', async () => {
    const clock = virtualClock();
    const { say, signIn } = await setDashboard({ clock });
    for (let n = 0; n < 45; n++) {
      if (n % 4 === 0) clock.time += MINUTE;
      await say(`Ben, what about option ${n}?`);
    }
    const admin = await signIn();
    const first = (await admin.get('decisions')).body;
    const second = (await admin.get('decisions', { before: first.next })).body;
    const said = [...first.decisions, ...second.decisions].map((turn) => turn.said);
    expect([said.length, new Set(said).size, second.next]).toEqual([45, 45, null]);
  });
});

describe('playbooks', () => {
  test('a preview names whom a live turn then picks, and stores nothing and calls no model', async () => {
    const { say, signIn, model, store } = await setDashboard();
    const admin = await signIn();
    const text = 'My budget and my savings do not add up for the business';
    const { body } = await admin.post('preview', { script, text: `${text}\n\nAris, is that wrong?` });
    expect(body.turns.map(({ decision }) => [decision.source, decision.speakers[0].persona])).toEqual([
      ['playbook', 'kofi'],
      ['address', 'aris'],
    ]);
    expect([model.requests.length, await store.turns.count({}), await store.playbooks.count({})]).toEqual([0, 0, 0]);

    await admin.post('createPlaybook', { script });
    await admin.post('changePlaybook', { key: 'house-style', change: 'pin', on: true });
    expect((await say(text, { place: DM }))[0]!.persona).toBe('kofi');
  });

  test('of two edits to the same version, one is saved and the other is told', async () => {
    const { signIn } = await setDashboard();
    const admins = [await signIn(), await signIn()];
    const { playbook } = (await admins[0]!.get('playbook', { key })).body;
    const results = await Promise.all(
      admins.map((admin, n) =>
        admin.post('changePlaybook', { key, change: 'edit', version: 0, script: { ...playbook, name: `By ${n}` } }),
      ),
    );
    expect(results.map(({ body }) => body.result).sort()).toEqual(['conflict', 'saved']);
    expect((await admins[0]!.get('playbook', { key })).body.history).toMatchObject([
      { version: 1, author: 'Admin', differences: [{ field: 'name' }] },
      { version: 0 },
    ]);
  });

  test('move between spaces as a file, and a bad file names its line', async () => {
    const { signIn } = await setDashboard();
    const [here, there] = [await signIn(), await signIn(ELSEWHERE)];
    await here.post('createPlaybook', { script, share: 0.25 });
    const { name, content } = (await here.get('exportPlaybooks', { key: 'house-style' })).body;
    expect(await there.upload('importPlaybooks', { name }, content.replace('[guru]', '[wizard]'))).toMatchObject({
      status: 400,
      body: { error: expect.stringMatching(/house-style\.yaml\D+\d+.*wizard/) },
    });
    const asWindowsSavesIt = `\ufeff${content.replaceAll('\n', '\r\n')}`;
    expect((await there.upload('importPlaybooks', { name }, asWindowsSavesIt)).body.created).toEqual(['house-style']);
  });
});

test('archetypes and insights are renamed, merged, retired and restored', async () => {
  const { signIn, store } = await setDashboard();
  const scope = { space: GENERAL.space, cast };
  const lesson = {
    ...scope,
    type: 'pattern',
    topic: 'order',
    source: 'statistics',
    confidence: 0.8,
    createdAt: 0,
    updatedAt: 0,
  };
  await store.insights.put(
    ...['a', 'b'].map((key) => Insight.parse({ ...lesson, key, text: key, id: knowledgeId(scope, key) })),
  );
  const admin = await signIn();
  for (const [kind, key, change, to] of [
    ['archetype', 'anxious-planner', 'rename', 'Careful Planner'],
    ['archetype', 'impulsive-doer', 'merge', 'anxious-planner'],
    ['archetype', 'analytical-overthinker', 'retire'],
    ['insight', 'a', 'merge', 'b'],
    ['insight', 'b', 'retire'],
    ['insight', 'b', 'restore'],
    ['insight', 'b', 'rename', 'Ask first.'],
  ]) {
    expect((await admin.post('changeKnowledge', { kind, key, change, to })).status).toBe(200);
  }
  expect((await admin.get('knowledge')).body).toMatchObject({
    archetypes: [{ name: 'Careful Planner' }, { mergedInto: 'anxious-planner' }, { state: 'retired' }],
    insights: [{ text: 'Ask first.', retired: false }, { retired: true }],
  });
});

describe('personas and channels', () => {
  test('edits to different fields at once both hold, and the next turn follows them', async () => {
    const { say, signIn, lastPrompt } = await setDashboard();
    const admin = await signIn();
    const edit = (fields) => admin.post('changePersona', { persona: 'aris', change: 'edit', fields });
    await Promise.all([edit({ aliases: 'Doc' }), edit({ voice: 'Speaks only in proverbs.' })]);
    expect(await say('Doc, is five hours of sleep enough?')).toMatchObject([{ persona: 'aris' }]);
    expect(lastPrompt()).toContain('Speaks only in proverbs.');
    expect(await edit({ name: 'Ben' })).toMatchObject({ status: 400, body: { error: expect.stringMatching('both') } });

    await admin.post('changePersona', { persona: 'aris', change: 'mute' });
    expect((await say('Doc, are you there?')).map(({ persona }) => persona)).not.toContain('aris');
    await admin.post('changePersona', { persona: 'aris', change: 'undo' });
    const { personas } = (await admin.get('personas')).body;
    expect(personas.find(({ id }) => id === 'aris')).toMatchObject({ muted: false, origin: 'cast' });
  });

  test('a card joins the cast, and a file that is no card is refused', async () => {
    const { say, signIn } = await setDashboard();
    const admin = await signIn();
    const card = JSON.stringify({ spec: 'chara_card_v2', data: { name: 'Wren', description: 'A ferry pilot.' } });
    expect((await admin.upload('importCard', { name: '' }, 'not a card')).status).toBe(400);
    expect((await admin.upload('importCard', { name: '' }, card)).status).toBe(200);
    expect(await say('Wren, how is the tide?')).toMatchObject([{ persona: 'wren' }]);
  });

  test('a change of mode is announced in the channel, and holds', async () => {
    const { say, signIn, chat } = await setDashboard();
    await say('Lunch, anyone?');
    const admin = await signIn();
    const change = (changes) => admin.post('changeChannels', { channels: [GENERAL.id], changes });
    expect((await change({ mode: 'loud' })).status).toBe(400);
    await change({ mode: 'off' });
    expect(chat.announcements.at(-1)!.text).toContain('Admin set this channel to **off**');
    expect(await say('Kofi, are you there?')).toEqual([]);
  });
});

test("an admin can neither read nor change another space's things, whatever the request names", async () => {
  const { say, signIn, store } = await setDashboard();
  await say('Kofi, is Larkfield a mistake?');
  const [owner, other] = [await signIn(), await signIn(ELSEWHERE)];
  await owner.post('createPlaybook', { script: { ...script, name: 'Larkfield' } });
  await owner.post('changePersona', { change: 'add', fields: { name: 'Larkfield', voice: 'Calm.' } });
  const { space } = GENERAL;

  for (const page of ['overview', 'playbooks', 'exportPlaybooks', 'knowledge', 'personas', 'channels', 'decisions']) {
    const { status, body } = await other.get(page, { space });
    expect([page, status, /larkfield|test:server/i.test(JSON.stringify(body))]).toEqual([page, 200, false]);
  }
  const refused = await Promise.all([
    ...['larkfield', `${space}/${cast}/larkfield`].flatMap((key) => [
      other.get('playbook', { space, key }),
      other.post('changePlaybook', { space, key, change: 'disable', on: true }),
    ]),
    other.post('changePersona', { space, persona: 'larkfield', change: 'mute' }),
    other.post('changeChannels', { space, channels: [GENERAL.id], changes: { mode: 'off' } }),
    other.post('changeChannels', { channels: [`../${space}/${GENERAL.id}`], changes: { mode: 'off' } }),
  ]);
  expect(refused.map(({ status }) => status)).toEqual([400, 400, 400, 400, 400, 404, 404]);
  expect(await store.playbooks.find({ space })).toMatchObject([{ disabled: false, version: 1 }]);
});
