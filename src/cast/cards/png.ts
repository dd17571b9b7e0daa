const SIGNATURE = Buffer.from([0x89, 0x50, 0x4e, 0x47, 0x0d, 0x0a, 0x1a, 0x0a]);
/** A chunk is its length, its type, its data and a checksum. */
const [HEADER, CHECKSUM] = [8, 4];
const TEXT = Buffer.from('tEXt').readUInt32BE();
const KEYWORD = /^(chara|ccv3)\0/i;

export function isPng(bytes: Buffer): boolean {
  return bytes.subarray(0, SIGNATURE.length).equals(SIGNATURE);
}

/** The card that a PNG or an APNG carries, in base64. Where it has both, the V3 card wins. */
export function embeddedCard(png: Buffer): Buffer | undefined {
  let card: Buffer | undefined;
  for (let at = SIGNATURE.length; at + HEADER <= png.length; at += HEADER + png.readUInt32BE(at) + CHECKSUM) {
    if (png.readUInt32BE(at + 4) !== TEXT) continue;
    const data = png.subarray(at + HEADER, at + HEADER + png.readUInt32BE(at));
    const [label, keyword] = KEYWORD.exec(data.toString('latin1', 0, 6)) ?? [];
    if (!label) continue;
    if (keyword?.toLowerCase() === 'ccv3') return data.subarray(label.length);
    card ??= data.subarray(label.length);
  }
  return card;
}
