import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { tidy } from '../../src/app/housekeeping.js';
import { channelKey, type Place } from '../../src/domain/place.js';
import { DAY } from '../../src/domain/time.js';
import { indexOf } from '../../src/features/memory/search/indexes.js';
import { expire } from '../../src/privacy/retention.js';
import { TABLE_NAMES } from '../../src/store/migrations.js';
import { holdModel, runNow } from '../privacy/forgetting.js';
import { actor, DM, GENERAL, type Stage, type setStage, virtualClock } from '../support/stage.js';
import { chatter, drain, extracts, held, isExtraction, promptsFor, RANDOM, recalled, STAFF } from './support.js';

type Options = Parameters<typeof setStage>[0];

const FACT = 'Kofi, I work at Larkfield these days.';
const ASK = 'Lena, where do I work?';

/** What memory must do on either database. `database` gives a way to start processes on one fresh database. */
export function describeMemory(database: () => (options?: Options) => Promise<Stage>) {
  const start = (options?: Options) => database()(options);

  describe('recall', () => {
    it('finds a fact after 40 other messages, /new and a restart', async () => {
      const open = database();
      const first = await open();
      await first.say('Kofi, the spare key is under the Zanzibar pot.', { place: DM });
      await chatter(first, 40, { place: DM });
      await first.run('new', { place: DM });
      await first.close();
      const prompt = await promptsFor(await open(), 'Lena, where did I put that key?', { place: DM });
      expect(prompt).toMatch(/Dana \((today|yesterday)\): Kofi, the spare key is under the Zanzibar pot\./);
      expect(prompt).not.toContain('option 7');
    }, 60_000);

    it('follows what another process remembers and erases', async () => {
      const open = database();
      const [one, other] = [await open(), await open()];
      await one.say('Kofi, hello');
      expect(await recalled(other, 'Larkfield')).toEqual([]);
      const id = await one.send(FACT);
      await one.answer();
      expect(await recalled(other, 'Larkfield')).toContain(FACT);
      await one.inbox.remove(GENERAL, id);
      // Not even its neighbours, which would show that it had been there.
      expect(await recalled(other, 'Larkfield')).toEqual([]);
    });

    it('gives vectors to old memories, and replaces them when the embedder changes', async () => {
      const open = database();
      await (await open()).say(FACT);
      for (const name of ['b', 'a']) {
        const stage = await open({ env: { COTERIE_EMBEDDINGS: name } });
        const { vectors } = await indexOf(stage.core, GENERAL.space);
        expect(vectors.bytes()).toBe(0);
        expect(await recalled(stage, 'Larkfield')).toContain(FACT);
        await drain(stage, 'vectors');
        expect(await stage.store.memories.distinct('embedder', { persona: null })).toEqual([`endpoint:${name}`]);
        await indexOf(stage.core, GENERAL.space);
        expect(vectors.bytes()).toBeGreaterThan(0);
      }
    });
  });

  describe('scope', () => {
    it('keeps a DM out of public prompts, exports and /memory, and shares what was public', async () => {
      const stage = await start();
      await stage.say("I'm interviewing at Larkfield on Tuesday. My goal is to join Larkfield.", { place: DM });
      await stage.say('Kofi, the Quenby fair is coming up on Tuesday', { place: RANDOM });
      const seen = [
        await promptsFor(stage, 'Kofi, what is coming up on Tuesday? Any interview?'),
        await promptsFor(stage, 'Kofi, what has Dana got coming up on Tuesday?', { by: 'Eli' }),
        JSON.stringify([await stage.run('export', { by: 'Eli' }), await stage.run('memory')]),
      ];
      expect(seen.join()).not.toContain('Larkfield');
      expect(seen[1]).toContain('Quenby');
      await stage.run('new', { place: DM });
      expect(await promptsFor(stage, 'Lena, what is coming up on Tuesday?', { place: DM })).toMatch(
        /Larkfield[\s\S]*Quenby/,
      );
    });

    it('withdraws a channel and its threads when it turns private, and shares nothing when one turns public', async () => {
      const stage = await start();
      const thread = { ...RANDOM, id: 'thread', thread: { parent: RANDOM.id } };
      await stage.say(FACT, { place: RANDOM });
      await stage.say('Kofi, Larkfield pays well', { place: thread });
      await stage.say('Kofi, Larkfield is closing', { place: STAFF });
      expect((await recalled(stage, 'Larkfield')).join()).toContain('pays well');
      await stage.say('hello', { place: { ...RANDOM, kind: 'private' } });
      await stage.say('Kofi, hello', { place: { ...STAFF, kind: 'public' } });
      expect(await recalled(stage, 'Larkfield')).toEqual([]);
      expect(await promptsFor(stage, ASK)).not.toContain('Larkfield');
      expect(await recalled(stage, 'Larkfield', RANDOM)).toContain(FACT);
      const opened = { place: { ...STAFF, kind: 'public' } } as const;
      await stage.run('new', opened);
      expect(await promptsFor(stage, 'Kofi, any news of Larkfield?', { ...opened, by: 'Eli' })).toContain('is closing');
    });

    it('withdraws the posts of a forum that turns private, though nothing was said in the forum itself', async () => {
      const stage = await start();
      const post = { ...RANDOM, id: 'post', thread: { parent: RANDOM.id } };
      await stage.say(FACT, { place: post });
      await stage.inbox.changePlaces([RANDOM]);
      expect(await recalled(stage, 'Larkfield')).toContain(FACT);
      await stage.inbox.changePlaces([{ ...RANDOM, kind: 'private' }]);
      expect(await recalled(stage, 'Larkfield')).toEqual([]);
      expect(await recalled(stage, 'Larkfield', { ...post, kind: 'private' })).toContain(FACT);
    });

    it('keeps nothing that was said in a deleted channel or its threads, and all that was said elsewhere', async () => {
      const stage = await start();
      const thread = { ...RANDOM, id: 'thread', thread: { parent: RANDOM.id } };
      await stage.say('Kofi, I work at Larkfield', { place: RANDOM });
      await stage.say('Larkfield again?', { place: RANDOM, by: 'Eli' });
      await stage.run('memory goal Leave Larkfield', { place: RANDOM });
      await stage.say('Kofi, Larkfield pays well', { place: thread });
      await stage.say('Kofi, I live in Quenby');
      await stage.send('Kofi, is Larkfield hiring?', { place: RANDOM });
      await stage.inbox.removePlace(RANDOM);
      await stage.say('Kofi, a late word on Larkfield', { place: thread });
      const kept = JSON.stringify(await Promise.all(TABLE_NAMES.map((table) => stage.store[table].find({}))));
      expect(kept).not.toMatch(/Larkfield|Eli/);
      expect(await recalled(stage, 'Quenby')).toContain('Kofi, I live in Quenby');
    });

    it('lets no secret reach a prompt, export, note or search outside its scope', async () => {
      const stage = await start({ env: { COTERIE_EMBEDDINGS: 'vectors' } });
      // The worst model: it repeats every secret that it is shown, in replies and in notes.
      stage.model.reply = (body) => {
        const text = `I suggest ${[...new Set(JSON.stringify(body).match(/secret\d+x/g))].join(' ')} today.`;
        return isExtraction(body) ? JSON.stringify({ notes: [{ kind: 'fact', topic: 'password', text }] }) : text;
      };
      const step = fc.record({
        space: fc.nat(1),
        channel: fc.nat(4),
        by: fc.constantFrom('Dana', 'Eli'),
        repeat: fc.constantFrom(1, 1, 4),
        act: fc.constantFrom('tell', 'tell', 'note', 'new'),
      });
      let [world, count, shared] = [0, 0, 0];
      const property = fc.asyncProperty(fc.array(step, { minLength: 8, maxLength: 10 }), async (steps) => {
        world++;
        const origins = new Map<string, Place>();
        for (const { space, channel, by, repeat, act } of steps) {
          const kind = (['public', 'public', 'private', 'private', 'dm'] as const)[channel];
          const thread = channel % 2 ? { parent: 'c0' } : undefined;
          const place: Place = { platform: 'test', space: `test:${world}-${space}`, id: `c${channel}`, kind, thread };
          const secret = `secret${++count}x`;
          origins.set(secret, place);
          const before = stage.model.requests.length;
          if (act === 'note') await stage.run(`memory goal Keep the password ${secret}`, { by, place });
          else
            for (let n = 0; n < repeat; n++) await stage.say(`Kofi, my goal is the password ${secret}.`, { by, place });
          if (act === 'new') await stage.run('new', { by, place });
          await drain(stage, 'notes');
          await drain(stage, 'vectors');
          await stage.say('Lena, what was the password?', { by, place });
          const seen = JSON.stringify([
            stage.model.requests.slice(before),
            await stage.run('export json', { by, place }),
            await stage.run('memory', { by, place }),
            await recalled(stage, [...origins.keys()].join(' '), place),
          ]);
          for (const found of new Set(seen.match(/secret\d+x/g))) {
            const origin = origins.get(found);
            expect(origin?.space).toBe(place.space);
            if (channelKey(origin!) === channelKey(place)) continue;
            expect(origin?.kind).toBe('public');
            shared++;
          }
        }
      });
      await fc.assert(property, { seed: 6, numRuns: 6, endOnFailure: true });
      expect(shared).toBeGreaterThan(5);
    }, 300_000);
  });

  describe('erasing', () => {
    const ways: Record<string, (stage: Stage, id: string) => Promise<unknown>> = {
      forget: (stage) => runNow(stage, 'forget confirm', 'Dana'),
      reset: (stage) => runNow(stage, 'reset', 'Dana'),
      'an opt-out': (stage) => runNow(stage, 'privacy opt-out', 'Dana'),
      'a deletion': ({ inbox }, id) => inbox.remove(GENERAL, id),
      'an edit': ({ inbox }, id) => inbox.edit(GENERAL, id, { text: 'Kofi, hello' }),
    };

    async function dueForNotes() {
      const stage = await start({ env: { COTERIE_EMBEDDINGS: 'vectors' } });
      const id = await stage.send(FACT);
      await stage.answer();
      await chatter(stage, 9);
      expect(await recalled(stage, 'Larkfield')).toContain(FACT);
      return { stage, id };
    }

    it.each(Object.keys(ways))('by %s reaches memories, notes and later prompts', async (way) => {
      const { stage, id } = await dueForNotes();
      extracts(stage, { kind: 'goal', text: 'To be promoted at Larkfield' });
      await drain(stage, 'notes');
      expect(await held(stage)).toContain('promoted');
      await ways[way](stage, id);
      expect(await held(stage)).not.toContain('Larkfield');
      expect(await promptsFor(stage, ASK, { place: RANDOM })).not.toContain('Larkfield');
    });

    it.each(Object.keys(ways))('by %s during an extraction leaves it nothing to write back', async (way) => {
      const { stage, id } = await dueForNotes();
      const model = holdModel(stage, '{"notes":[{"kind":"goal","text":"To be promoted at Larkfield"}]}');
      const job = drain(stage, 'notes');
      await model.reached;
      await ways[way](stage, id);
      model.release();
      await job;
      expect(await held(stage)).not.toContain('Larkfield');
    });

    it.each(Object.keys(ways))('by %s just before a turn is remembered leaves nothing', async (way) => {
      const stage = await start();
      const { memories } = stage.store;
      const { put } = memories;
      const id = await stage.send(FACT);
      memories.put = async (...rows) => {
        await ways[way](stage, id);
        await put(...rows);
      };
      await stage.answer();
      expect(await held(stage)).not.toContain('Larkfield');
    });

    it('reaches a reply that is removed or redone, and the promise in it', async () => {
      const stage = await start();
      stage.model.reply = () => "I'll ask about Larkfield on Friday.";
      await stage.say('Kofi, what now?');
      expect(await stage.store.notes.distinct('kind', {})).toEqual(['promise']);
      stage.model.reply = () => 'I suggest Quenby.';
      await stage.run('retry');
      expect(await held(stage)).not.toContain('Larkfield');
      expect(await stage.store.memories.count({})).toBe(2);
      await stage.inbox.react({
        place: GENERAL,
        messageId: stage.chat.posts.at(-1)!.id,
        actor: actor('Dana'),
        emoji: '❌',
      });
      expect(await held(stage)).not.toContain('Quenby');
    });

    it('fades what goes unused, and lets the rest go with the retention', async () => {
      const clock = virtualClock();
      const stage = await start({ clock });
      await stage.say(`${FACT} My goal is a marathon. I'm working on the garden.`);
      clock.time += 20 * DAY;
      await stage.say('Kofi, how far is a marathon?');
      clock.time += 20 * DAY;
      await tidy(stage.core);
      expect((await stage.store.notes.distinct('kind', {})).sort()).toEqual(['fact', 'goal']);
      clock.time += 80 * DAY;
      await expire(stage.core);
      expect(await held(stage)).toBe('[[],[]]');
    });
  });
}
