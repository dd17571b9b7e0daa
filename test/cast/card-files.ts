import { crc32, deflateRawSync } from 'node:zlib';
import sharp from 'sharp';

export const WREN = {
  name: 'Wren Adair',
  description: '{{char}} keeps the lighthouse, and has been waiting for {{user}}.',
  personality: 'dry, watchful',
  scenario: 'A storm is coming.',
  first_mes: 'Shut the door.',
  mes_example: '<START>\n<USER>: Is it far?\n<BOT>: Everything is.',
};

export function v2(data: object = {}, spec = 'chara_card_v2') {
  const unused = { creator: 'UNUSED-creator', creator_notes: 'UNUSED-notes', tags: ['UNUSED-tag'] };
  return { spec, spec_version: '2.0', data: { ...WREN, ...unused, extensions: { 'x/Own': [1] }, ...data } };
}

export const json = (card: unknown) => Buffer.from(JSON.stringify(card));

export function chunk(type: string, data: Buffer) {
  const whole = Buffer.concat([Buffer.alloc(4), Buffer.from(type), data, Buffer.alloc(4)]);
  whole.writeUInt32BE(data.length);
  whole.writeUInt32BE(crc32(whole.subarray(4, -4)), whole.length - 4);
  return whole;
}

/** A portrait with these cards, by keyword, after its pixels. */
export async function png(cards: Record<string, unknown>, ...others: Buffer[]) {
  const plain = await sharp({ create: { width: 400, height: 600, channels: 3, background: '#246' } })
    .png()
    .toBuffer();
  const texts = Object.entries(cards).map(([keyword, card]) =>
    chunk('tEXt', Buffer.from(`${keyword}\0${json(card).toString('base64')}`)),
  );
  return Buffer.concat([plain.subarray(0, -12), ...texts, ...others, plain.subarray(-12)]);
}

/** A zip of these files. `declared` is the size that each claims to unpack to. */
export function zip(files: Record<string, Buffer>, declared?: number) {
  const words = (...values: number[]) => Buffer.from(Uint32Array.from(values).buffer);
  const [bodies, directory]: Buffer[][] = [[], []];
  for (const [name, content] of Object.entries(files)) {
    const packed = deflateRawSync(content);
    const about = words(8 << 16, 0, crc32(content), packed.length, declared ?? content.length, name.length);
    const offset = words(Buffer.concat(bodies).length);
    bodies.push(Buffer.from('PK\x03\x04\x14\0'), about, Buffer.from(name), packed);
    directory.push(Buffer.from('PK\x01\x02\x14\0\x14\0'), about, Buffer.alloc(10), offset, Buffer.from(name));
  }
  const [body, list] = [Buffer.concat(bodies), Buffer.concat(directory)];
  const end = words(0x06054b50, 0, Object.keys(files).length * 0x10001, list.length, body.length);
  return Buffer.concat([body, list, end, Buffer.alloc(2)]);
}
