import type { JSX } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { useAction } from '../../hooks.js';
import { Dialog } from '../../parts/dialog.js';
import { FileButton } from '../../parts/fields.js';
import { Outcome } from '../../parts/page.js';

const SIZE = 256;
const SLIDERS = { zoom: 'Zoom', across: 'Left to right', down: 'Top to bottom' } as const;

function Crop({
  image,
  onCrop,
  onClose,
}: {
  image: ImageBitmap;
  onCrop(png: string): void;
  onClose(): void;
}): JSX.Element {
  const canvas = useRef<HTMLCanvasElement>(null);
  // A face is near the top of a portrait.
  const [frame, setFrame] = useState({ zoom: 0, across: 50, down: 10 });
  useEffect(() => {
    const side = Math.min(image.width, image.height) / (1 + frame.zoom / 33);
    const [left, top] = [((image.width - side) * frame.across) / 100, ((image.height - side) * frame.down) / 100];
    const pen = canvas.current?.getContext('2d');
    if (!pen) return;
    pen.imageSmoothingQuality = 'high';
    pen.clearRect(0, 0, SIZE, SIZE);
    pen.drawImage(image, left, top, side, side, 0, 0, SIZE, SIZE);
  }, [image, frame]);
  return (
    <Dialog
      title="Crop the picture"
      confirm="Use it"
      onSubmit={async () => onCrop(canvas.current?.toDataURL() ?? '')}
      onClose={onClose}
    >
      <canvas
        ref={canvas}
        class="crop"
        width={SIZE}
        height={SIZE}
        role="img"
        aria-label="The picture as it will be shown"
      />
      {Object.entries(SLIDERS).map(([name, label]) => (
        <label key={name} class="field">
          {label}
          <input
            type="range"
            value={frame[name as keyof typeof SLIDERS]}
            onInput={(event) => setFrame({ ...frame, [name]: event.currentTarget.valueAsNumber })}
          />
        </label>
      ))}
    </Dialog>
  );
}

/** Gives the cropped picture as a `data:` address. */
export function PictureButton({ onCrop }: { onCrop(png: string): void }): JSX.Element {
  const [image, setImage] = useState<ImageBitmap>();
  const opening = useAction();
  const unreadable = (): never => {
    throw new Error('That is not a picture that this browser can open. Choose a PNG, JPEG, GIF or WebP.');
  };
  return (
    <>
      <FileButton
        accept="image/*"
        onFile={(file) => opening.run(() => createImageBitmap(file).then(setImage, unreadable))}
      >
        Upload a picture
      </FileButton>
      <Outcome action={opening} />
      {image && <Crop image={image} onCrop={onCrop} onClose={() => setImage(undefined)} />}
    </>
  );
}
