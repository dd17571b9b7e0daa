import {
  BarController,
  BarElement,
  CategoryScale,
  type ChartConfiguration,
  Chart as ChartJs,
  Filler,
  Legend,
  LinearScale,
  LineController,
  LineElement,
  PointElement,
  Tooltip,
} from 'chart.js';
import type { JSX } from 'preact';
import { useEffect, useRef } from 'preact/hooks';

ChartJs.register(BarController, BarElement, LineController, LineElement, PointElement);
ChartJs.register(CategoryScale, LinearScale, Filler, Legend, Tooltip);

export type Palette = Record<'accent' | 'control' | 'second' | 'bad' | 'muted' | 'line', string>;
export type Drawing = ChartConfiguration<'bar' | 'line', (number | [number, number] | null)[], string | string[]>;

export interface Figure {
  draw(palette: Palette): Drawing;
  /** The same figures for those who cannot see the chart, or want them exact. The first row is the heading. */
  table: string[][];
  /** In pixels. */
  height?: number;
}

function paint(canvas: HTMLCanvasElement, draw: Figure['draw']): { destroy(): void } {
  const style = getComputedStyle(canvas);
  const names = ['accent', 'control', 'second', 'bad', 'muted', 'line'];
  const palette = Object.fromEntries(names.map((name) => [name, style.getPropertyValue(`--${name}`)])) as Palette;
  const { defaults } = ChartJs;
  Object.assign(defaults, { color: palette.muted, borderColor: palette.line, maintainAspectRatio: false });
  defaults.font.family = style.fontFamily;
  defaults.animation = false;
  return new ChartJs(canvas, draw(palette));
}

export function Chart({ label, figure }: { label: string; figure: Figure }): JSX.Element {
  const canvas = useRef<HTMLCanvasElement>(null);
  const [heading = [], ...rows] = figure.table;

  useEffect(() => {
    const element = canvas.current;
    if (!element) return undefined;
    const dark = matchMedia('(prefers-color-scheme: dark)');
    let chart = paint(element, figure.draw);
    dark.onchange = () => {
      chart.destroy();
      chart = paint(element, figure.draw);
    };
    return () => {
      dark.onchange = null;
      chart.destroy();
    };
  }, [figure]);

  return (
    <>
      <div class="chart" style={{ minHeight: `${figure.height ?? 200}px` }}>
        <canvas ref={canvas} role="img" aria-label={`Chart: ${label}. The figures follow.`} />
      </div>
      <details class="figures">
        <summary>Figures</summary>
        <table>
          <thead>
            <tr>
              {heading.map((cell) => (
                <th key={cell}>{cell}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.map((cells, row) => (
              <tr key={row}>
                {cells.map((cell, column) => (
                  <td key={column}>{cell}</td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </details>
    </>
  );
}
