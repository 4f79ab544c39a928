// A notebook applies this stylesheet to itself, and its own to the report. So every rule is scoped to the report's
// class, which is doubled for higher specificity, and every element that a notebook styles is reset.
import { createHash } from 'node:crypto';

const SERIES_COLORS = [
  ['#2563eb', '#6ea8fe'],
  ['#d9600a', '#ffa657'],
  ['#0d8a72', '#4fd1b5'],
  ['#b5379b', '#f28fdb'],
  ['#7a6a00', '#e3cf4b'],
  ['#6d45d6', '#b39dff'],
  ['#c42b3b', '#ff8b93'],
  ['#0b7fa6', '#67d2f5'],
];

const DARK_THEME_SELECTORS = '[data-jp-theme-light=false], .vscode-dark, html[theme=dark]';

export const STYLESHEET = `
html:has(> body > .holdout-report:only-child) { color-scheme: light dark; background: light-dark(#fff, #14171c) }
body:has(> .holdout-report:only-child) { margin: 0 auto; max-width: 1080px }
:is(${DARK_THEME_SELECTORS}) .holdout-report { color-scheme: dark }
.holdout-report.holdout-report {
  --paper: light-dark(#fff, #14171c); --ink: light-dark(#1a202b, #e6e9ef); --soft: light-dark(#596273, #a0a9b8);
  --rule: light-dark(#e2e6ec, #2c323c); --wash: light-dark(#f4f6f9, #1d222a); --tone: light-dark(${SERIES_COLORS[0]});
  container-type: inline-size; box-sizing: border-box; display: block; width: 100%; max-width: 1080px;
  padding: 20px clamp(12px, 3%, 28px); background: var(--paper); color: var(--ink); text-align: left;
  font: 14px/1.45 Inter, system-ui, sans-serif; font-variant-numeric: tabular-nums;
  overflow-wrap: anywhere; print-color-adjust: exact;
  & :is(h1, h2, p, dl, dt, dd, figure, figcaption, details, summary, table, thead, tbody, tr, th, td) {
    margin: 0; padding: 0; border: 0; float: none; width: auto; background: none; color: inherit; font: inherit; text-align: left
  }
  & h1 { font-size: 20px; font-weight: 650; margin: 0 !important }
  & h2 { font-size: 15px; font-weight: 650; margin: 0 0 4px !important }
  & section { margin-top: 18px; padding-top: 14px; border-top: 1px solid var(--rule) }
  & .ho-code { margin: 0; padding: 12px; background: var(--wash); color: inherit; font: 12.5px/1.45 monospace; white-space: pre-wrap }
  & .ho-note { color: var(--soft); font-size: 12.5px; margin: 4px 0 }
  & .ho-good { --tone: light-dark(#13753a, #56d48a) }
  & .ho-bad { --tone: light-dark(#bd2030, #ff8b93) }
  & .ho-unsure, & .ho-warning { --tone: light-dark(#8a5a00, #ecc05a) }
  & .ho-muted { --tone: light-dark(#6b7585, #939dad) }
  ${SERIES_COLORS.map((pair, index) => `& .ho-series-${index} { --tone: light-dark(${pair}) }`).join('\n')}
  & .ho-verdict, & .ho-warning, & .ho-badge { background: color-mix(in srgb, var(--tone) 9%, var(--paper)) }
  & .ho-verdict, & .ho-warning { margin-top: 12px; padding: 10px 14px; border-left: 4px solid var(--tone); border-radius: 4px }
  & .ho-verdict strong { display: block; color: var(--tone); font-size: 17px; font-weight: 650 }
  & .ho-warning { padding-block: 6px; margin-top: 8px; font-size: 13px; & b { color: var(--tone) } & small { color: var(--soft) } }
  & .ho-badge { color: var(--tone); padding: 1px 8px; border-radius: 9px; font-weight: 600 }
  & dl { display: flex; flex-wrap: wrap; gap: 4px 22px; margin-top: 12px; & div { display: flex; align-items: baseline; gap: 6px } }
  & dt { flex: none; max-width: 220px; color: var(--soft); font-size: 12px }
  & .ho-findings dd { font-weight: 600 }
  & .ho-settings { gap: 2px 16px; padding-top: 12px; border-top: 1px solid var(--rule); font-size: 12px }
  & .ho-sources { padding-top: 4px; border-top: 0 }
  & .ho-glossary { display: block; margin: 6px 0 0; font-size: 12.5px; overflow-wrap: anywhere }
  & .ho-glossary div { display: block }
  & .ho-glossary :is(dt, dd) { display: inline; font-weight: 400 }
  & .ho-glossary dt { margin-right: 8px; font-weight: 600 }
  & .ho-scroll + .ho-scroll { margin-top: 10px }
  & .ho-scroll {
    overflow: auto; &:has(tr:nth-child(40)) { max-height: 560px }
    background: linear-gradient(to left, var(--paper) 16px, transparent) right / 40px 100% local no-repeat,
      linear-gradient(to left, var(--rule), transparent) right / 16px 100% no-repeat
  }
  & table { border-collapse: collapse; table-layout: auto; font-size: 13px }
  & :is(th, td) { padding: 4px 8px; max-width: none; white-space: nowrap; vertical-align: top; unicode-bidi: isolate; &:first-child { padding-left: 0 } }
  & .ho-scroll:has(tr:nth-child(40)) th { position: sticky; top: 0; background: var(--paper) }
  & th { white-space: normal; overflow-wrap: normal; vertical-align: bottom; color: var(--soft); font-size: 12px; font-weight: 600 }
  & tbody tr, & tbody tr:is(:hover, :nth-child(n)) { border-top: 1px solid var(--rule); background: none }
  & .ho-number { text-align: right }
  & .ho-prose { min-width: 320px; white-space: normal }
  & .ho-folded { display: flex; flex-wrap: wrap; gap: 4px 18px; margin-top: 8px; & [open] { width: 100% } }
  & summary { display: list-item; cursor: pointer; color: var(--soft); font-size: 12.5px; padding: 3px 0 }
  & .ho-charts { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(100%, 290px), 1fr)); gap: 18px 30px; margin-top: 8px }
  & .ho-charts:has(.ho-rows) { grid-template-columns: repeat(auto-fit, minmax(min(100%, 420px), 1fr)) }
  & figure { container-type: inline-size; min-width: 0; break-inside: avoid }
  & figure:only-child:not(.ho-wide) { max-width: 680px }
  & .ho-wide { grid-column: 1 / -1 }
  & figcaption { font-size: 13px; font-weight: 600; margin-bottom: 2px }
  & svg { display: block; max-width: none; overflow: visible }
  & :is(circle, rect, .ho-band) { fill: var(--tone) }
  & text { fill: var(--soft); font-size: 11.5px }
  & .ho-label { fill: var(--ink); font-size: 12.5px }
  & .ho-small { font-size: 11px }
  & .ho-grid { stroke: var(--rule) }
  & .ho-guide { stroke: var(--soft); stroke-dasharray: 4 3 }
  & .ho-stroke { fill: none; stroke: var(--tone); stroke-width: 2; stroke-linejoin: round; stroke-linecap: round; vector-effect: non-scaling-stroke }
  & .ho-thick { stroke-width: 4 }
  & .ho-thin { stroke-width: 1.25 }
  & .ho-dashed { stroke-dasharray: 4 5 }
  & .ho-band { opacity: .15 }
  & .ho-faint { opacity: .45 }
  & .ho-plot { padding: 8px 14px 40px 60px; & > svg { width: 100%; height: 200px } }
  & .ho-legend { display: flex; flex-wrap: wrap; gap: 0 14px; font-size: 12px; color: var(--soft); & svg { display: inline; width: 16px; height: 8px; margin-right: 5px } }
  & .ho-rows { display: grid; grid-template-columns: fit-content(32%) 1fr auto; column-gap: 16px; align-items: center; font-size: 13px }
  & .ho-rows svg { width: 100%; height: 26px }
  & .ho-rows span { unicode-bidi: isolate }
  & .ho-rows .ho-axis { grid-column: 2; height: 24px }
  & .ho-name { grid-column: 1 }
  & .ho-figure { white-space: nowrap; text-align: right; & b { font-weight: 600 } & small { color: var(--soft); font-size: 12px } }
  @container (width < 420px) {
    & .ho-rows { grid-template-columns: 1fr auto; grid-auto-flow: dense; column-gap: 8px }
    & .ho-rows svg, & .ho-rows .ho-axis { grid-column: 1 / -1; height: 16px; width: calc(100% - 24px); margin: 0 12px 4px }
  }
  @container (width < 640px) { & .ho-axis .ho-minor { display: none } }
  @container (width < 440px) { & .ho-minor { display: none } }
  & .ho-matrix { overflow-x: auto; & svg { overflow: hidden } }
  & .ho-ranks { max-width: 520px; padding: 0 min(150px, 32%); & svg { width: 100% } }
}`.replace(/\n */g, ' ');

let hash: string | undefined;

/** The hash source that allows only this stylesheet in a Content Security Policy. */
export function getStyleCspSource(): string {
  hash ??= createHash('sha256').update(STYLESHEET).digest('base64');
  return `'sha256-${hash}'`;
}
