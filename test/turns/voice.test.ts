import { describe, expect, it } from 'vitest';
import { folderOf, personaFile } from '../cast/folders.js';
import { gate } from '../contracts/adapter-support.js';
import { GENERAL, type Stage, setStage } from '../support/stage.js';
import { offeredIn, willCall } from '../tools/support.js';

const AUDIO = { COTERIE_TRANSCRIPTION_MODEL: 'ears', COTERIE_SPEECH_MODEL: 'mouth' };

/** The stand-in hears a recording's bytes as its words. */
function speakTo({ chat, say }: Stage, words: string, said = {}) {
  chat.files.set(words, words);
  const recording = { name: 'voice-message.ogg', url: words, size: words.length, mediaType: 'audio/ogg', voice: true };
  return say('', { attachments: [recording], ...said });
}

describe('a voice message', () => {
  it('is addressed, remembered and erased as typed text is', async () => {
    const stage = await setStage({ env: { COTERIE_TRANSCRIPTION_MODEL: 'ears' } });
    expect(await speakTo(stage, 'Ben, I live in Quenby', { id: 'spoken' })).toMatchObject([{ persona: 'ben' }]);
    expect((await stage.run('memory')).text).toContain('Quenby');
    await stage.inbox.remove(GENERAL, 'spoken');
    expect((await stage.run('privacy download')).files![0]!.content).not.toContain('Quenby');
  });

  it('is not sent to the model where the cast would not listen', async () => {
    const stage = await setStage({ env: AUDIO });
    await stage.run('privacy opt-out');
    await speakTo(stage, 'lunch, anyone?');
    await stage.run('channel off', { by: 'Admin' });
    await speakTo(stage, 'Ben, hello', { by: 'Sam' });
    expect(stage.model.transcriptionRequests).toEqual([]);
  });
});

describe('a spoken reply', () => {
  it('follows the text, which does not wait for it, and goes when the reply does', async () => {
    const stage = await setStage({ env: AUDIO });
    const { model, chat } = stage;
    const held = gate();
    model.speak = (input) => held.opened.then(() => input);
    model.reply = () => '**Yes**, see https://example.com\n```js\nrun()\n```';
    const [post] = await speakTo(stage, 'Ben, is it ready?');
    expect(chat.audio).toEqual([]);
    held.open();
    await expect.poll(() => stage.store.posts.find({})).toMatchObject([{ audio: 'a1' }]);
    expect(chat.audio).toMatchObject([{ postId: post!.id, persona: 'ben', words: 'Yes, see' }]);
    await stage.run('retry');
    expect(chat.removed).toEqual([post!.id, 'a1']);
  });

  it("is made only when asked for, in any words, in the persona's voice or the stage's", async () => {
    const cast = folderOf({
      'ivo.md': personaFile('Ivo', 'speech: ash'),
      'una.md': personaFile('Una'),
      'cast.yaml': 'stages:\n  day: { instructions: Talk. }\n  night:\n    speech: { ivo: sage }',
    });
    const { say, run, model } = await setStage({ env: { ...AUDIO, COTERIE_CAST: cast } });
    const voices = () => model.speechRequests.map(({ voice }) => voice);
    await say("Ivo, don't say it aloud");
    await say('Ivo, say it aloud');
    await expect.poll(voices).toEqual(['ash']);
    await run('stage night');
    willCall(model, ['say_aloud', {}]);
    await say('Ivo, léelo en voz alta');
    await expect.poll(voices).toEqual(['ash', 'sage']);
    await say('Una, and you?');
    await expect.poll(voices).toEqual(['ash', 'sage', 'echo']);
  });

  it('is not offered without a model, and a failure is told to whoever asked', async () => {
    const silent = await setStage();
    await silent.say('Ben, say it aloud');
    expect(offeredIn(silent.model.requests[0])).not.toContain('say_aloud');

    const { say, model, chat } = await setStage({ env: AUDIO });
    model.speak = () => '';
    expect(await say('Ben, say it aloud')).toHaveLength(1);
    await expect.poll(() => chat.notices.at(-1)!.text).toContain('could not be said aloud');
  });
});
