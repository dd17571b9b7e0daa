import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { loadCast } from '../../src/cast/load.js';
import { UsageError } from '../../src/domain/errors.js';
import { LIMITS } from '../../src/domain/limits.js';
import { folderOf, personaFile } from './folders.js';

async function refusal(folder: string): Promise<string> {
  const error = await loadCast(folder).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(UsageError);
  return error.message;
}

describe('a mistake names its file, line, cause and remedy', () => {
  it.each([
    ['topcs: tea', /line 3: "topcs" is not a known key\. Did you mean "topics"\?/],
    ['Name: Other', /line 3: "name" is set twice/],
    ['talkativeness: 7', /line 3: "talkativeness" must be a number from 0 to 1/],
    ['safe: perhaps', /line 3: "safe" must be yes or no/],
    ['colour: teal', /line 3: "colour" must be a hex colour/],
    ['brings: one thing: tea', /line 3: this is not valid YAML.*quotes/],
    ['actions: *nods*', /line 3: .*quotes/],
    ['topics:\n\t- tea', /line 4: .*tab/],
    ['topics:\n  - tea\n  - a: b', /line 5: "topics" must be text/],
    ['avatar: gone.png', /line 3: the avatar "gone.png" does not exist/],
    ['avatar: ../other.png', /line 3: .*outside the cast's folder/],
    ['avatar: ivo.md', /line 3: .*not a PNG/],
    ['avatar: ftp://example.com/a.png', /line 3: "avatar" must be a web address/],
    ['safe: no', /line 3: nobody could answer a person in distress/],
  ])('in the setting %j', async (setting, message) => {
    const text = await refusal(folderOf({ 'ivo.md': personaFile('Ivo', setting) }));
    expect(text).toMatch(message);
    expect(text).toContain('ivo.md, line');
  });

  it.each([
    [personaFile('Clyde Okafor'), /line 2: .*Discord refuses names with "Clyde"/],
    [`\n\n${personaFile('Discordia')}`, /line 4: .*Discord refuses names with "Discord"/],
    [personaFile('x'.repeat(90)), /line 2: "name" has 90 characters, and Discord allows 80/],
    ['You are brief.', /line 1: this persona has no name/],
    ['---\nname: Ivo\n---\n', /Ivo has no voice/],
    ['---\nname: Ivo\nYou are brief.', /line 1: this "---" is never closed/],
    ['name: Ivo\n---\nYou are brief.', /line 1: settings belong between/],
    [Buffer.from(personaFile('Zoë'), 'latin1'), /not UTF-8/],
    [Buffer.from(personaFile('Ivo'), 'utf16le'), /not UTF-8/],
    [Buffer.alloc(LIMITS.castFileBytes + 1), /limit of 256 KB/],
    [personaFile('Ivo', `topics: ${'['.repeat(200_000)}`), /limit of 50,000 list items/],
  ])('in persona file %#', async (file, message) => {
    expect(await refusal(folderOf({ 'ivo.md': file }))).toMatch(message);
  });

  it.each([
    ['extends: freinds', /line 1: there is no built-in cast "freinds"\. Did you mean "friends"/],
    ['extends: friends\nwithout: [ben, arris]', /line 2: there is no "arris".*Did you mean "aris"/],
    ['stages:\n  a:\n    exits:\n      story: c\n  b:', /line 4: there is no stage "c".*Use one of: a, b/],
    ['stages:\n  a:\n    limit:\n      next: c', /line 4: there is no stage "c"/],
    ['stages:\n  a:\n    exits:\n      comitment: a', /line 4: .*not a cue\. Did you mean "commitment"/],
    ['stages:\n  a:\n    tools: [chnge_stage]', /line 3: "tools" cannot be "chnge_stage".*change_stage/],
    ['stages:\n  - a', /line 1: "stages" must hold "name:" lines/],
    ['rules:\n  distres: coach', /line 2: .*Did you mean "distress"/],
    ['just words', /line 1: the file must hold "key: value" lines/],
  ])('in the cast file %j', async (yaml, message) => {
    const text = await refusal(folderOf({ 'cast.yaml': yaml, 'ivo.md': personaFile('Ivo') }));
    expect(text).toMatch(message);
    expect(text).toContain('cast.yaml, line');
  });

  it('when two personas answer to one name', async () => {
    expect(await refusal(folderOf({ 'aris.md': '---\nrole: critic\naliases: BEN\n---' }))).toMatch(
      /aris\.md, line 3: Aris Thorne \(aris\) and Ben Carter \(ben\) both answer to "Ben"/,
    );
    expect(await refusal(folderOf({ 'a.md': personaFile('Una'), 'personas/A.md': personaFile('Ivo') }))).toMatch(
      /are both the persona "a"/,
    );
  });

  it('when an avatar links out of the folder', async () => {
    const parent = folderOf({ 'cast/ivo.md': personaFile('Ivo', 'avatar: link.png'), 'other.png': 'image' });
    symlinkSync(join(parent, 'other.png'), join(parent, 'cast', 'link.png'));
    expect(await refusal(join(parent, 'cast'))).toMatch(/outside the cast's folder/);
  });

  it('when there are too many personas, before reading any', async () => {
    const files = Object.fromEntries(Array.from({ length: 51 }, (_, index) => [`p${index}.md`, '---']));
    expect(await refusal(folderOf(files))).toMatch(/at most 50 personas/);
  });

  it('when there is no cast', async () => {
    expect(await refusal('no-such-cast')).toMatch(/not a folder.*friends/);
    expect(await refusal(folderOf({ 'cast.yaml': '' }))).toMatch(/has no personas/);
  });
});
