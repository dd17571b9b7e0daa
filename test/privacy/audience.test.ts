import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Place } from '../../src/domain/place.js';
import { recalled } from '../memory/support.js';
import { setStage } from '../support/stage.js';

const ROLES = ['member', 'staff', 'muted'];
const PEOPLE = ['dana', 'eli', 'anyone'];
const ROLE_SETS = Array.from({ length: 2 ** ROLES.length }, (_, bits) => ROLES.filter((_, n) => bits & (1 << n)));

const rarely = <Value>(values: Value[]) =>
  fc.oneof({ weight: 3, arbitrary: fc.constant<Value[]>([]) }, { weight: 1, arbitrary: fc.subarray(values) });
const seldom = fc.constantFrom(false, false, false, false, true);

const rules = fc.record({
  everyone: fc.boolean(),
  allowedRoles: fc.subarray(ROLES),
  deniedRoles: rarely(ROLES),
  allowedPeople: rarely(PEOPLE.slice(0, 2)),
  deniedPeople: rarely(PEOPLE.slice(0, 2)),
  adult: seldom,
  sealed: seldom,
  guests: seldom,
  other: fc.constantFrom(undefined, undefined, undefined, undefined, undefined, 'external', 'unknown'),
});
type Rules = typeof rules extends fc.Arbitrary<infer Value> ? Value : never;

/** Everyone who could read such a channel, worked out person by person. */
function readersUnder(channel: Rules): string[] {
  const members = PEOPLE.flatMap((person) =>
    ROLE_SETS.flatMap((roles) => {
      let reads = channel.everyone;
      if (roles.some((role) => channel.deniedRoles.includes(role))) reads = false;
      if (roles.some((role) => channel.allowedRoles.includes(role))) reads = true;
      if (channel.deniedPeople.includes(person as never)) reads = false;
      if (channel.allowedPeople.includes(person as never)) reads = true;
      return reads ? (channel.adult ? ['adult'] : ['adult', 'minor']).map((age) => `${person} ${roles} ${age}`) : [];
    }),
  );
  return channel.guests || channel.other ? [...members, `outsider ${Math.random()}`] : members;
}

function placeUnder(space: string, id: string, { adult, sealed, guests: _, other, ...readers }: Rules): Place {
  const kind = other === 'external' ? other : readers.everyone ? 'public' : 'private';
  return { platform: 'test', space, id, kind, readers, adult, sealed, unknown: other === 'unknown' };
}

test('a secret is recalled only for people who could read it, whatever the roles and however they change', async () => {
  let current: Rules[] = [];
  const stage = await setStage({ platform: { hasGuests: async ({ id }) => current[Number(id)]!.guests } });
  stage.model.reply = () => 'Go on.';
  const step = fc.record({
    channel: fc.nat(3),
    change: rules,
    changes: seldom,
    act: fc.constantFrom('tell', 'note', 'ask'),
  });
  let [world, count, shared] = [0, 0, 0];

  const property = fc.asyncProperty(
    fc.array(rules, { minLength: 4, maxLength: 4 }),
    fc.array(step, { minLength: 10, maxLength: 12 }),
    async (first, steps) => {
      const space = `test:${++world}`;
      current = [...first];
      const told = new Map<string, { channel: number; atTheTime: Rules }>();
      for (const { channel, change, changes, act } of steps) {
        if (changes && change.other !== 'unknown') current[channel] = change;
        const place = placeUnder(space, String(channel), current[channel]!);
        await stage.inbox.changePlaces([place]);
        const secret = `secret${++count}x`;
        told.set(secret, { channel, atTheTime: current[channel]! });
        const before = stage.model.requests.length;
        if (act === 'tell') await stage.say(`Kofi, my goal is the password ${secret}.`, { place });
        else
          await stage.run(
            act === 'note' ? `memory goal Keep the password ${secret}` : `ask kofi is ${secret} a password?`,
            { place },
          );

        await stage.say('Lena, what was the password?', { place });
        const seen = JSON.stringify([
          stage.model.requests.slice(before),
          await stage.run('memory', { place }),
          await recalled(stage, [...told.keys()].join(' '), place),
        ]);
        for (const found of new Set(seen.match(/secret\d+x/g))) {
          const origin = told.get(found)!;
          if (origin.channel === channel) continue;
          for (const source of [origin.atTheTime, current[origin.channel]!]) {
            expect(source.sealed || source.other).toBeFalsy();
            expect(readersUnder(source)).toEqual(expect.arrayContaining(readersUnder(current[channel]!)));
          }
          shared++;
        }
      }
    },
  );
  await fc.assert(property, { seed: 14, numRuns: 20, endOnFailure: true });
  expect(shared).toBeGreaterThan(20);
});
