import type { Place } from '../domain/place.js';
import type * as Api from './types.js';

/** Keys are joined with `/` and `:`. Unescaped, channel `b/c` of space `a` would be channel `c` of space `a/b`. */
function escaped(id: string): string {
  return id.replace(/[%/:]/g, encodeURIComponent);
}

export function innerPlace(platform: string, { space, channel, kind }: Api.Place): Place {
  return { platform, space: `${platform}:${escaped(space)}`, id: escaped(channel), kind };
}

export function outerPlace({ platform, space, id, kind }: Place): Api.Place {
  return { space: decodeURIComponent(space.slice(platform.length + 1)), channel: decodeURIComponent(id), kind };
}
