import { describe, expect, it } from 'vitest';
import { avatarUrl } from '../../src/cast/avatars.js';
import { loadCast } from '../../src/cast/load.js';
import { folderOf, personaFile } from './folders.js';

async function ivo(image: string, ...settings: string[]) {
  const folder = folderOf({ 'ivo.md': personaFile('Ivo', ...settings), 'avatars/ivo.PNG': image });
  return (await loadCast(folder)).personas[0]!;
}

describe('avatarUrl', () => {
  it("prefers the persona's own address", async () => {
    const persona = await ivo('one', 'avatar: https://example.com/ivo.png');
    expect(avatarUrl(persona, 'https://bot.example')).toBe('https://example.com/ivo.png');
  });

  it('gives a file an address that changes with its content', async () => {
    const url = avatarUrl(await ivo('one'), 'https://bot.example/');
    expect(url).toMatch(/^https:\/\/bot\.example\/avatars\/ivo\.png\?v=[\da-f]{8}$/);
    expect(avatarUrl(await ivo('one'), 'https://bot.example')).toBe(url);
    expect(avatarUrl(await ivo('two'), 'https://bot.example')).not.toBe(url);
  });

  it("otherwise has a face generated in the persona's colour, without giving away the name", async () => {
    const url = avatarUrl(await ivo('one', 'colour: #123456'), undefined);
    expect(url).toMatch(/^https:\/\/api\.dicebear\.com\/9\.x\/lorelei\/png\?seed=[\da-f]{8}&backgroundColor=123456&/);
  });
});
