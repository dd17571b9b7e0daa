import { describe, expect, it } from 'vitest';
import { actor, GENERAL, setStage } from '../support/stage.js';

async function answered({ place = GENERAL, ...options } = {}) {
  const stage = await setStage(options);
  const [post] = await stage.say('Kofi, should I move?', { place, id: 'question' });
  const react = (by, emoji, more = {}) =>
    stage.inbox.react({ place: GENERAL, messageId: post.id, actor: actor(by), emoji, ...more });
  const ratings = async () =>
    (await stage.store.feedback.find({})).map(({ person, rating }) => `${person} ${rating}`).sort();
  return { ...stage, post, react, ratings };
}

describe('👍 and 👎', () => {
  it('count once for each person and reply, until taken back', async () => {
    const { react, ratings } = await answered();
    for (const by of ['Dana', 'Dana', 'Eli']) await react(by, '👍');
    await react('Eli', '👎');
    await react('Eli', '👍', { removed: true });
    expect(await ratings()).toEqual(['dana 5', 'eli 1']);
    await react('Dana', '👍', { removed: true });
    expect(await ratings()).toEqual(['eli 1']);
  });

  it('do not count from someone opted out or ignored, or on a person’s message', async () => {
    const { react, ratings, run } = await answered();
    await run('privacy opt-out');
    await run('budget ignore eli', { by: 'Admin' });
    for (const by of ['Dana', 'Eli']) await react(by, '👍');
    await react('Fay', '👍', { messageId: 'question' });
    await react('Fay', '🎉');
    expect(await ratings()).toEqual([]);
  });
});

describe('❌', () => {
  it.each(['Dana', 'Admin'])('from %s removes every part of the reply, and from a bystander nothing', async (by) => {
    const { react, chat, say, post, lastPrompt } = await answered({ platform: { maxPostLength: 20 } });
    await react('Eli', '❌');
    await react(by, '❌', { removed: true });
    expect(chat.removed).toEqual([]);
    await react(by, '❌');
    expect(chat.removed.length).toBeGreaterThan(1);
    expect(chat.removed).toEqual(chat.posts.map(({ id }) => id));
    await say('Kofi, what was that?');
    expect(lastPrompt()).not.toContain(post.text);
  });

  it('finds the thread when the reaction names its parent, after a reset too', async () => {
    const place = { ...GENERAL, id: 'thread', thread: { parent: GENERAL.id } };
    const removals = [];
    const removePost = async (...removal) => removals.push(removal) > 0;
    const { react, run, post } = await answered({ place, platform: { removePost } });
    await run('reset', { place });
    await react('Dana', '❌');
    expect(removals).toEqual([[place, post.id]]);
  });
});
