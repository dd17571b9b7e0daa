import type { JSX } from 'preact';
import type { Face } from '../../src/dashboard/endpoint.js';

/** Someone who has left the cast is still shown, by their id. */
export function findFace(faces: readonly Face[], id: string, name = id): Face {
  const found = faces.find((face) => face.id === id);
  return found ?? { id, name, role: '', colour: '#8b8698', muted: false, picture: null };
}

export function Avatar({ face, size = 'medium' }: { face: Face; size?: 'small' | 'medium' | 'large' }): JSX.Element {
  return (
    <span class={`avatar ${size}`} style={{ '--persona': face.colour }} aria-hidden="true">
      {face.picture ? <img src={face.picture} alt="" /> : [...face.name][0]}
    </span>
  );
}

export function Named({ face, label = face.name }: { face: Face; label?: string }): JSX.Element {
  return (
    <span class="named">
      <Avatar face={face} size="small" />
      <bdi>{label}</bdi>
    </span>
  );
}
