import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { jsonLines, setUpCli } from '../support/cli.js';
import { GENERAL, setStage } from '../support/stage.js';

const SETS = 'assets/evaluation';
const MOST_FROM_A_SET = 300;

const texts = readdirSync(SETS).flatMap((name) => {
  const rows = jsonLines(readFileSync(`${SETS}/${name}`, 'utf8'));
  return rows.filter((_, index) => index % Math.ceil(rows.length / MOST_FROM_A_SET) === 0).map(({ text }) => text);
});
texts.push('ben the truck is 22k and i have 14k. can i do it');

test('"coterie route" and a live turn decide alike on the evaluation sets', async () => {
  const cli = await setUpCli();
  const defaults = { COTERIE_EMBEDDINGS: 'local', COTERIE_PACING: 'natural' };
  const routed = jsonLines(
    (
      await cli.run(
        ['route', '--json'],
        texts.map((text) => ({ text })),
        defaults,
      )
    ).stdout,
  );
  expect(routed).toHaveLength(texts.length);
  expect(routed.filter(({ signals }) => signals.byMeaning).length).toBeGreaterThan(texts.length / 2);

  const stage = await setStage({ policy: { mode: 'dedicated', dailyTokens: null } });
  stage.model.route = () => 'no idea';
  for (const [index, text] of texts.entries()) {
    const place = { ...GENERAL, space: `test:${index}` };
    await stage.say(text, { place, by: 'User' });
    const {
      addressed,
      speakers,
      signals,
      stage: stageId,
      tone,
      source,
      needsModel,
      doubts,
    } = (await stage.lastTurn(place)).decision;
    const chosen = speakers.map(({ persona }) => persona);
    expect.soft(stage.model.routerRequests.splice(0), text).toHaveLength(Number(needsModel));
    // "route" gives the best guess, which is what a turn falls back on.
    const settled = { source: source === 'fallback' ? 'bid' : source, speakers: chosen, needsModel, doubts };
    expect.soft(routed[index], text).toMatchObject({ addressed, signals, stage: stageId, ...settled });
    if (!needsModel) expect.soft(routed[index].tone, text).toBe(tone);
  }
});
