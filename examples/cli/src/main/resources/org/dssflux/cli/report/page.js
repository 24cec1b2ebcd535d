"use strict";
// Draws the report that ReportPage wrote as JSON. Its text goes into the page through textContent, and never as markup.
const report = JSON.parse(document.getElementById("data").textContent);

const MOST_LINES = 8;
const MOST_TABLE_ROWS = 50;
const GAP = -1;
const LINE_COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#6a3d9a", "#444444"];
const HEAT_COLOURS = [[253, 224, 71], [74, 184, 140], [38, 104, 160], [26, 32, 84]];

const count = number => number.toLocaleString("en");
const percent = value => Math.round(value) + "%";
const size = mib => (mib >= 1024 ? +(mib / 1024).toPrecision(3) + " GiB" : +mib.toFixed(mib < 100 ? 1 : 0) + " MiB");
const orDash = format => value => (value == null ? "-" : format(value));
const rankName = index => report.ranks[index][0];

function clock(seconds) {
  const tenths = Math.round(Math.max(0, seconds) * 10);
  const whole = Math.floor(tenths / 10);
  const two = number => String(number).padStart(2, "0");
  const minutes = Math.floor(whole / 60);
  const head = minutes < 60 ? minutes : Math.floor(minutes / 60) + ":" + two(minutes % 60);
  return head + ":" + two(whole % 60) + (tenths % 10 && whole < 60 ? "." + (tenths % 10) : "");
}

function add(parent, tag, text = "", className = "") {
  const element = Object.assign(document.createElement(tag), { textContent: text, className });
  return (typeof parent === "string" ? document.getElementById(parent) : parent).appendChild(element);
}

function showText() {
  document.title = document.getElementById("title").textContent = report.title;
  for (const [label, text] of Object.entries(report.figures)) {
    add("figures", "dt", label);
    add("figures", "dd", text);
  }
  const findings = report.findings.length ? report.findings : [["nothing", report.nothingFound]];
  findings.forEach(([kind, text]) => add("findings", "li", text, kind));
  report.gapNotes.forEach(text => add("findings", "li", text, "gap"));
  const perRow = report.cpu.ranksPerRow;
  document.getElementById("chart-note").textContent =
    "Time counts from the first sample. 100% is one CPU, and memory is RSS. Hatching marks missing reports. " +
    (perRow > 1 ? `A row stands for ${count(perRow)} ranks, and shows the one furthest from the median. ` : "") +
    "Drag to zoom, and double-click to go back.";
}

// The middle of each period, within the job's time.
const times = report.cpu.rows[0].map((_, period) => {
  const from = report.start + period * report.period;
  return (Math.max(0, from) + Math.min(report.end, from + report.period)) / 2;
});

function hatching(context) {
  const side = Math.round(8 * devicePixelRatio);
  const tile = Object.assign(document.createElement("canvas"), { width: side, height: side }).getContext("2d");
  tile.fillStyle = "#eceff1";
  tile.fillRect(0, 0, side, side);
  tile.strokeStyle = "#aab2ba";
  tile.moveTo(0, side);
  tile.lineTo(side, 0);
  tile.stroke();
  return context.createPattern(tile.canvas, "repeat");
}

// Runs a painter that is confined to the plot. It gets a function that fills a span of time between two heights.
function paint(chart, painter) {
  const { ctx, bbox } = chart;
  ctx.save();
  ctx.beginPath();
  ctx.rect(bbox.left, bbox.top, bbox.width, bbox.height);
  ctx.clip();
  painter((style, from, to, top = bbox.top, bottom = bbox.top + bbox.height) => {
    const left = Math.round(chart.valToPos(from, "x", true));
    ctx.fillStyle = style;
    ctx.fillRect(left, top, Math.max(1, Math.round(chart.valToPos(to, "x", true)) - left), bottom - top);
  }, hatching(ctx));
  ctx.restore();
}

function plot(id, options, yAxis, lines) {
  const holder = document.getElementById(id);
  const steps = [0.1, 0.2, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 21600, 43200, 86400];
  const incrs = steps.concat([2, 7, 30, 365, 3650].map(days => days * 86400));
  const chart = new uPlot({
    ...options,
    width: holder.clientWidth,
    cursor: { sync: { key: "time" }, y: false, ...options.cursor },
    axes: [{ incrs, space: 70, size: 32, values: (_, ticks) => ticks.map(clock) }, { size: 84, ...yAxis }],
    scales: { ...options.scales, x: { time: false, range: wholeOrZoomed } },
  }, [times, ...lines], holder);
  new ResizeObserver(() => chart.setSize({ width: holder.clientWidth, height: options.height })).observe(holder);
}

function wholeOrZoomed(_, from, to) {
  return from <= times[0] && to >= times[times.length - 1] ? [0, Math.max(report.end, 1)] : [from, to];
}

function drawLines(id, figure, format, least, incrs) {
  const few = report.ranks.length <= MOST_LINES;
  const lines = few ? figure.rows.map(row => row.map(value => (value === GAP ? null : value))) : figure.spread;
  const series = lines.map((_, line) => ({
    label: few ? rankName(line) : ["highest", "median", "lowest"][line],
    stroke: LINE_COLOURS[few ? line : [1, 0, 2][line]],
    width: 2,
    points: { show: times.length < 3 },
    value: (_, value) => (value == null ? "" : format(value)),
  }));
  plot(id, {
    height: 210,
    series: [{ label: "time", value: (_, value) => (value == null ? "" : clock(value)) }, ...series],
    scales: { y: { range: (_, min, max) => [0, 1.05 * Math.max(max, least)] } },
    hooks: { drawClear: [chart => paint(chart, (fill, hatch) => report.gaps.forEach(gap => fill(hatch, ...gap)))] },
  }, { incrs, values: (_, ticks) => ticks.map(format) }, lines);
}

function heat(share) {
  const place = Math.min(share, 1) * (HEAT_COLOURS.length - 1);
  const below = Math.min(Math.floor(place), HEAT_COLOURS.length - 2);
  const mix = (low, part) => Math.round(low + (HEAT_COLOURS[below + 1][part] - low) * (place - below));
  return `rgb(${HEAT_COLOURS[below].map(mix)})`;
}

function drawMap(id, { rows, ranksPerRow, spread }, format, least) {
  const ranks = report.ranks.length;
  const most = Math.max(least, ...spread[0]);
  const readout = document.createElement("output");

  function drawCells(chart) {
    paint(chart, (fill, hatch) => rows.forEach((row, index) => {
      const [top, bottom] = [index, index + 1].map(edge => Math.round(chart.valToPos(edge * ranksPerRow - 0.5, "y", true)));
      row.forEach((value, period) => {
        const from = report.start + period * report.period;
        if (value != null) {
          fill(value === GAP ? hatch : heat(value / most), from, from + report.period, top, bottom - (ranks <= 32 ? 1 : 0));
        }
      });
    }));
  }

  function tell(chart) {
    const { idx, top } = chart.cursor;
    const row = Math.floor((chart.posToVal(top, "y") + 0.5) / ranksPerRow);
    if (idx == null || !rows[row] || !chart.over.matches(":hover")) {
      readout.textContent = "";
      return;
    }
    const first = row * ranksPerRow;
    const last = Math.min(ranks, first + ranksPerRow) - 1;
    const who = first === last ? `${rankName(first)} on ${report.ranks[first][1]}` : `${rankName(first)} to ${rankName(last)}`;
    const value = rows[row][idx];
    readout.textContent = `${who} at ${clock(times[idx])}: ` + (value === GAP ? "no report" : value == null ? "not running" : format(value));
  }

  plot(id, {
    height: 50 + Math.min(400, Math.max(28 * Math.min(ranks, 8), 2 * rows.length)),
    legend: { show: false },
    cursor: { points: { show: false } },
    series: [{}, { paths: () => null, points: { show: false } }],
    scales: { y: { dir: -1, range: [-0.5, ranks - 0.5] } },
    hooks: { draw: [drawCells], setCursor: [tell] },
  }, {
    space: 22,
    grid: { show: false },
    incrs: [1, 10, 100, 1e3, 1e4, 1e5, 1e6].flatMap(power => [power, 2 * power, 5 * power]),
    values: (_, ticks) => ticks.map(tick => (report.ranks[tick] ? rankName(tick).replace(/ of .*/, "").replace("process", "pid") : "")),
  }, [spread[1]]);

  const key = add(id, "div", "", "key");
  add(key, "span", format(0));
  add(key, "i").style.background = `linear-gradient(to right, ${HEAT_COLOURS.map(colour => `rgb(${colour})`)})`;
  add(key, "span", format(most));
  key.appendChild(readout);
}

function showTable() {
  const columns = [["Rank"], ["Host"], ["PID", String], ["CPU use", percent], ["CPU time", clock], ["Peak RSS", size], ["Findings"]];
  const order = report.ranks.map((_, index) => index);
  const cell = (index, column) => (column === 0 ? index : report.ranks[index][column] ?? -1);
  let sorting;

  function sortBy(column, direction) {
    sorting = { column, direction };
    order.sort((a, b) => direction * ((cell(a, column) > cell(b, column)) - (cell(a, column) < cell(b, column))) || a - b);
    document.getElementById("ranks").replaceChildren();
    for (const index of order.slice(0, MOST_TABLE_ROWS)) {
      const row = add("ranks", "tr");
      columns.forEach(([, format], at) => add(row, "td", orDash(format ?? String)(report.ranks[index][at]), format ? "number" : ""));
    }
  }

  columns.forEach(([title, format], column) => {
    const button = add(add("columns", "th", "", format ? "number" : ""), "button", title);
    button.onclick = () => sortBy(column, sorting.column === column ? -sorting.direction : column < 3 ? 1 : -1);
  });
  const isCut = order.length > MOST_TABLE_ROWS;
  sortBy(...(isCut ? [columns.length - 1, -1] : [0, 1]));
  document.getElementById("table-note").textContent =
    (isCut ? `The first ${MOST_TABLE_ROWS} of ${count(order.length)} ranks; dss report --csv has them all. ` : "") + "Click a heading to sort.";
}

showText();
showTable();
drawLines("cpu-lines", report.cpu, percent, 100, [1, 10, 100, 1e3, 1e4, 1e5].flatMap(power => [10 * power, 25 * power, 50 * power]));
drawLines("memory-lines", report.memory, size, 4, Array.from({ length: 30 }, (_, power) => 2 ** power));
drawMap("cpu-map", report.cpu, percent, 100);
drawMap("memory-map", report.memory, size, 1);
