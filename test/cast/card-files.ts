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

function checksum(bytes: Buffer) {
  let crc = ~0;
  for (const byte of bytes) {
    crc ^= byte;
    for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
  }
  return ~crc >>> 0;
}

export function chunk(type: string, data: Buffer) {
  const whole = Buffer.concat([Buffer.alloc(4), Buffer.from(type), data, Buffer.alloc(4)]);
  whole.writeUInt32BE(data.length);
  whole.writeUInt32BE(checksum(whole.subarray(4, -4)), whole.length - 4);
  return whole;
}

/** A portrait with these cards, by keyword, after its pixels. */
export async function png(cards: Record<string, unknown>) {
  const plain = await sharp({ create: { width: 400, height: 600, channels: 3, background: '#246' } })
    .png()
    .toBuffer();
  const texts = Object.entries(cards).map(([keyword, card]) =>
    chunk('tEXt', Buffer.from(`${keyword}\0${json(card).toString('base64')}`)),
  );
  return Buffer.concat([plain.subarray(0, -12), ...texts, plain.subarray(-12)]);
}
