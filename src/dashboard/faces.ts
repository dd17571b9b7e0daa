import type { Cast, Persona } from '../domain/cast.js';

/** What a page needs in order to show a persona. */
export interface Face {
  id: string;
  name: string;
  role: string;
  colour: string;
  muted: boolean;
  /** Null for a picture on another site too, which would tell that site who is looking. */
  picture: string | null;
}

export function faceOf(cast: Cast, { id, name, role, colour, muted, avatar }: Persona): Face {
  const address = `api/avatar?${new URLSearchParams({ cast: cast.id, persona: id })}`;
  return { id, name, role, colour, muted, picture: avatar && !('url' in avatar) ? address : null };
}

export function facesOf(cast: Cast): Face[] {
  return cast.personas.map((persona) => faceOf(cast, persona));
}
