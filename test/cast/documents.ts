import { expect, it } from 'vitest';
import { DOCUMENT_LIMITS } from '../../src/features/documents/library.js';
import { eraseSpace } from '../../src/privacy/eraser.js';
import { pdfOf } from '../support/files.js';
import { actor, GENERAL, type Stage, setStage } from '../support/stage.js';
import { offeredIn, willCall } from '../tools/support.js';

const HANDBOOK =
  '# Expenses\nTrain fares are repaid within 14 days, by Quenby in accounts.\n\n# Leave\nEveryone has 28 days.';
const QUESTION = 'Ben, when are train fares repaid?';

let uploads = 0;

export async function upload(
  { chat, inbox }: Stage,
  line: string,
  name: string,
  data: string | Uint8Array,
  place = GENERAL,
) {
  const url = `upload${++uploads}`;
  chat.files.set(url, data);
  const file = { name, url, size: data.length };
  const call = { id: url, place, actor: actor('Admin'), at: Date.now(), invocation: { line }, upload: file };
  return (await inbox.run(call)).text;
}

/** `store` gives the settings of an empty store. */
export function describeDocuments(store: () => Record<string, string>) {
  async function withHandbook() {
    const stage = await setStage({ env: store() });
    expect(await upload(stage, 'documents add', 'Handbook.md', `\ufeff${HANDBOOK.replaceAll('\n', '\r\n')}`)).toContain(
      'Added',
    );
    return stage;
  }

  it('a reply draws on a document, and names it once', async () => {
    const { say, model, lastPrompt } = await withHandbook();
    model.reply = () => 'Within 14 days, and Quenby pays.';
    expect(await say(QUESTION)).toMatchObject([{ text: 'Within 14 days, and Quenby pays.\n\n_Source: Handbook.md_' }]);
    expect(lastPrompt()).toContain('"Handbook.md", Expenses\n  Train fares');
    expect(lastPrompt()).not.toContain('28 days');
    for (const reply of ['The handbook.md says 14 days.', 'No idea, sorry, ask a colleague.']) {
      model.reply = () => reply;
      expect(await say(QUESTION)).toMatchObject([{ text: reply }]);
    }
  });

  it('a PDF is cited by its page, and a persona can search for itself', async () => {
    const stage = await withHandbook();
    await upload(stage, 'documents add', 'site.pdf', pdfOf([['Welcome'], ['The boiler code is 4471']]));
    stage.model.reply = () => 'It is 4471.';
    expect(
      (await stage.say('Ben, the heating died again, does anyone remember which code the boiler wants?'))[0]!.text,
    ).toContain('Source: site.pdf, page 2');
    const results = willCall(stage.model, ['search_documents', { question: 'days of leave' }]);
    await stage.say('Ben, ¿cuántas vacaciones tengo?');
    expect(results()[0]).toContain('28 days');
  });

  it('documents stay with their space and cast, and out of channels with outsiders', async () => {
    const { say, run, model, lastPrompt } = await withHandbook();
    const study = { ...GENERAL, id: 'study' };
    await run('channel cast review', { by: 'Admin', place: study });
    for (const place of [
      { ...GENERAL, space: 'test:other' },
      { ...GENERAL, id: 'partners', kind: 'external' },
    ] as const) {
      await say(QUESTION, { place });
      expect(lastPrompt()).not.toContain('Quenby');
      expect(offeredIn(model.requests.at(-1))).not.toContain('search_documents');
    }
    await say('Ingrid, when are train fares repaid?', { place: study });
    expect(lastPrompt()).not.toContain('Quenby');
  });

  it('a document is replaced by its namesake, and is gone once it is removed', async () => {
    const stage = await withHandbook();
    await stage.say(QUESTION);
    await upload(stage, 'documents add', 'handbook.MD', HANDBOOK.replace('Quenby', 'Zelig'));
    await stage.say(QUESTION);
    expect(stage.lastPrompt().match(/Quenby|Zelig/g)).toEqual(['Zelig']);
    expect((await stage.run('documents remove HANDBOOK.md', { by: 'Admin' })).text).toContain('Removed');
    await stage.say(QUESTION);
    expect(stage.lastPrompt()).not.toContain('Zelig');
    expect([await stage.store.passages.count({}), await stage.store.documentParts.count({})]).toEqual([0, 0]);
  });

  it('documents travel whole with their cast, and go with it and with the space', async () => {
    const stage = await withHandbook();
    const long = `a${'🥖'.repeat(150_000)}`;
    await upload(stage, 'documents add', 'bread.txt', long);
    const other = { ...GENERAL, space: 'test:other' };
    const [file] = (await stage.run('casts export', { by: 'Admin' })).files!;
    expect(JSON.parse(file!.content).documents).toEqual([
      { name: 'bread.txt', text: long },
      { name: 'Handbook.md', text: HANDBOOK },
    ]);
    await upload(stage, 'casts import name:pals', 'cast.json', file!.content, other);
    await stage.run('channel cast pals', { by: 'Admin', place: other });
    await stage.say(QUESTION, { place: other });
    expect(stage.lastPrompt()).toContain('Quenby');
    await stage.run('casts delete pals', { by: 'Admin', place: other });
    await eraseSpace(stage.core, GENERAL.space);
    const { documents, passages, documentParts } = stage.store;
    expect(await Promise.all([documents, passages, documentParts].map((table) => table.count({})))).toEqual([0, 0, 0]);
  });

  it('what is no document, or does not fit, is refused with the cause', async () => {
    const stage = await withHandbook();
    expect(await upload(stage, 'documents add', 'a.txt', Buffer.from('café', 'latin1'))).toContain('save it as UTF-8');
    expect(await upload(stage, 'documents add', 'b.pdf', 'plain')).toContain('not a PDF');
    expect(await upload(stage, 'documents add', 'c.md', '\n\n')).toContain('no text');
    await stage.store.documents.update({ space: GENERAL.space }, { characters: DOCUMENT_LIMITS.characters });
    expect(await upload(stage, 'documents add', 'd.md', 'More')).toContain('Remove some first');
    expect(await stage.store.documents.count({})).toBe(1);
  });
}
