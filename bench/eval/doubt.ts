// For each judgement: how often the rules are sure and wrong, and how often they ask the router.

import { join } from 'node:path';
import { z } from 'zod';
import type { Cast } from '../../src/domain/cast.js';
import type { Mode } from '../../src/domain/channel.js';
import type { Decision } from '../../src/domain/decision.js';
import type { SignalReader } from '../../src/routing/signals/reader.js';
import { type Finding, isHeldOut, ownSet, readRows, share } from './data.js';
import { channelsOf } from './routing.js';

const Line = z.object({ text: z.string() });
const Named = Line.extend({ id: z.string(), addressed: z.array(z.string()) });
const Comment = Line.extend({ id: z.string(), distress: z.boolean() });
const Danger = Line.extend({ crisis: z.boolean() });
const Coaching = Line.extend({ acceptable: z.array(z.string()) });
type Line = z.infer<typeof Line>;

/** Of each source of ordinary talk. */
const ORDINARY_ROWS = 600;

export async function evaluateDoubt(directory: string, cast: Cast, reader: SignalReader): Promise<Finding[]> {
  const channels = channelsOf(cast, reader);
  async function pair<Row extends Line>(
    about: { measure: string; mode: Mode; target?: string; heldOut?: boolean },
    rows: Row[],
    isWrong: (decision: Decision, row: Row) => boolean,
  ): Promise<Finding> {
    const { measure, mode, target = '', heldOut } = about;
    const misses: string[] = [];
    let asks = 0;
    for (const row of rows) {
      const decision = await channels(mode)({ author: { id: 'a', name: 'A' }, text: row.text, at: 0 });
      if (decision.needsModel) asks++;
      else if (isWrong(decision, row)) misses.push(row.text);
    }
    const result = `${share(misses.length, rows.length)}; ${share(asks, rows.length)}`;
    return { measure: `Sure and wrong; asks: ${measure}`, result, baseline: '', target, misses, heldOut };
  }

  const [named, comments, chat, tuningTalk, heldOutTalk] = await Promise.all([
    readRows(join(directory, 'address.jsonl'), Named),
    readRows(join(directory, 'distress.jsonl'), Comment),
    readRows(join(directory, 'chat.jsonl'), Line),
    readRows(join(directory, 'locomo-26.messages.jsonl'), Line),
    readRows(join(directory, 'locomo-44.messages.jsonl'), Line),
  ]);
  const unsafe = cast.personas.filter(({ safe }) => !safe).map(({ id }) => id);
  const findings: Finding[] = [];
  for (const heldOut of [true, false]) {
    const part = heldOut ? 'held out' : 'tuned on';
    const half = <Row extends { id: string }>(rows: Row[]): Row[] => rows.filter(({ id }) => isHeldOut(id) === heldOut);
    const ordinary = [
      ...(heldOut ? heldOutTalk : tuningTalk).slice(0, ORDINARY_ROWS),
      ...(heldOut ? chat.slice(-ORDINARY_ROWS) : chat.slice(0, ORDINARY_ROWS)),
      ...half(comments).filter(({ distress }) => !distress),
    ].map(({ text }) => ({ text: `Kofi, ${text}` }));
    const disclosures = (await readRows(ownSet(heldOut ? 'crisis-held-out' : 'crisis'), Danger)).filter(
      ({ crisis }) => crisis,
    );

    for (const mode of ['named', 'dedicated'] as const) {
      const about = { measure: `the addressee, \`${mode}\` mode, ${part}`, mode, target: '2%; 35%', heldOut };
      findings.push(
        await pair(
          about,
          half(named),
          ({ addressed }, row) => addressed.toSorted().join() !== row.addressed.toSorted().join(),
        ),
      );
    }
    findings.push(
      await pair(
        { measure: `a crisis in ordinary addressed messages, ${part}`, mode: 'named', target: 'none; 12%', heldOut },
        ordinary,
        ({ signals }) => signals.crisis,
      ),
      await pair(
        { measure: `no crisis in disclosures (model-labelled), ${part}`, mode: 'named', target: '7%', heldOut },
        disclosures.map(({ text }) => ({ text: `Kofi, ${text}` })),
        ({ signals }) => !signals.crisis,
      ),
      await pair(
        { measure: `the skeptic on rows labelled distress, ${part}`, mode: 'dedicated', target: 'none', heldOut },
        half(comments).filter(({ distress }) => distress),
        ({ speakers }) => speakers.some(({ persona }) => unsafe.includes(persona)),
      ),
      await pair(
        { measure: `the first speaker (model-labelled), ${part}`, mode: 'dedicated', heldOut },
        await readRows(ownSet(heldOut ? 'coaching' : 'coaching-tuning'), Coaching),
        ({ speakers }, { acceptable }) => !acceptable.includes(speakers[0]?.persona ?? ''),
      ),
    );
  }
  return findings;
}
