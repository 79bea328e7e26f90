import { useEffect, useRef, useState, useSyncExternalStore } from 'react';
import UPlot from 'uplot';
import { useSignal } from '../data/signal.ts';
import { theme } from '../shell/theme.ts';

interface Props {
  /** Midnights in UTC, evenly spaced. */
  times: number[];
  series: { name: string; values: number[] }[];
  format(value: number): string;
}

const HEIGHT = 240;
const DAY = new Intl.DateTimeFormat(undefined, { month: 'short', day: 'numeric', timeZone: 'UTC' });
const YEAR_MS = 365 * 86_400_000;
const DATE = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeZone: 'UTC' });
const darkSystem = matchMedia('(prefers-color-scheme: dark)');

function onSystemTheme(listener: () => void): () => void {
  darkSystem.addEventListener('change', listener);
  return () => darkSystem.removeEventListener('change', listener);
}

/** A canvas cannot read CSS variables, so the element is asked what one comes to. */
function colourOf(element: HTMLElement, name: string): string {
  element.style.color = `var(--${name})`;
  return getComputedStyle(element).color;
}

const sum = (series: Props['series'], index: number) =>
  series.reduce((total, { values }) => total + (values[index] ?? 0), 0);

function draw(element: HTMLElement, { times, series, format }: Props, onHover: (index: number | null) => void): UPlot {
  // Each series is drawn up to its running total, the tallest first.
  const stacked = series
    .map((_, rank) => ({ rank, totals: times.map((_, index) => sum(series.slice(0, rank + 1), index)) }))
    .reverse();
  const axis = {
    stroke: colourOf(element, 'muted'),
    font: `12px ${getComputedStyle(element).fontFamily}`,
    ticks: { show: false },
  };
  const label = (times.at(-1) ?? 0) - (times[0] ?? 0) > YEAR_MS / 2 ? DATE : DAY;
  const options: UPlot.Options = {
    width: element.clientWidth,
    height: HEIGHT,
    legend: { show: false },
    cursor: { y: false, points: { show: false }, drag: { x: false } },
    scales: {
      x: { time: false, range: [-0.6, times.length - 0.4] },
      y: { range: (_, __, max) => [0, max * 1.08 || 1] },
    },
    axes: [
      {
        ...axis,
        size: 30,
        space: label === DATE ? 120 : 70,
        grid: { show: false },
        incrs: [1, 2, 3, 5, 7, 13, 26, 52, 520],
        values: (_, ticks) => ticks.map((index) => (times[index] ? label.format(times[index]) : '')),
      },
      {
        ...axis,
        size: 58,
        space: 44,
        grid: { stroke: colourOf(element, 'line'), width: 1 },
        values: (_, ticks) => ticks.map((value) => format(value).replace(/\.00$/, '')),
      },
    ],
    series: [
      {},
      ...stacked.map(({ rank }) => ({
        fill: colourOf(element, `series-${rank}`),
        width: 0,
        points: { show: false },
        paths: UPlot.paths.bars?.({ size: [0.72, 48] }),
      })),
    ],
    hooks: { setCursor: [({ cursor }) => onHover(cursor.idx ?? null)] },
  };
  return new UPlot(options, [times.map((_, index) => index), ...stacked.map(({ totals }) => totals)], element);
}

/** Stacked bars over time. */
export function BarChart({ times, series, format }: Props) {
  const frame = useRef<HTMLDivElement>(null);
  const [hovered, setHovered] = useState<number | null>(null);
  const look = `${useSignal(theme)} ${useSyncExternalStore(onSystemTheme, () => darkSystem.matches)}`;

  useEffect(() => {
    const element = frame.current;
    if (!element || !look) return;
    const plot = draw(element, { times, series, format }, setHovered);
    const sizes = new ResizeObserver(() => plot.setSize({ width: element.clientWidth, height: HEIGHT }));
    sizes.observe(element);
    return () => {
      sizes.disconnect();
      plot.destroy();
    };
  }, [times, series, format, look]);

  const highest = Math.max(...times.map((_, index) => sum(series, index)));
  return (
    <div className="chart">
      <div
        ref={frame}
        role="img"
        aria-label={`A bar chart from ${DATE.format(times[0])} to ${DATE.format(times.at(-1))}. The highest bar is ${format(highest)}.`}
      />
      {hovered !== null && (
        <div className={hovered < times.length / 2 ? 'chart-tip right' : 'chart-tip'}>
          <div className="row">
            <strong className="grow">{DATE.format(times[hovered])}</strong>
            <strong>{format(sum(series, hovered))}</strong>
          </div>
          {series.map(({ name, values }, rank) => (
            <div key={rank} className="row">
              <span className={`swatch series-${rank}`} />
              <span className="grow clip">{name}</span>
              {format(values[hovered] ?? 0)}
            </div>
          ))}
        </div>
      )}
    </div>
  );
}
