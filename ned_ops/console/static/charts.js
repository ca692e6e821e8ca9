// Draws each <canvas data-chart> with Chart.js. console/charts.py says what the data holds.
(() => {
  const SERIES = ["#3b82f6", "#f59e0b", "#10b981", "#a855f7", "#ef4444", "#06b6d4", "#84cc16", "#ec4899", "#64748b"];
  const ROW = 28, AXIS = 30, TOP = 20; // pixels; console.css lines the waterfall's table up with them
  const number = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });
  const percent = new Intl.NumberFormat("en", { style: "percent", maximumFractionDigits: 1 });

  // A canvas cannot read light-dark(), so an element resolves it.
  const colour = (name) => {
    const probe = document.body.appendChild(document.createElement("i"));
    probe.style.color = `var(--${name})`;
    const resolved = getComputedStyle(probe).color;
    probe.remove();
    return resolved;
  };

  const trend = (spec) => {
    const stacked = spec.kind === "bars";
    const format = (value) => (spec.share ? percent : number).format(value);
    const datasets = spec.series.map((line, n) => ({
      label: line.name,
      data: line.points,
      borderColor: SERIES[n % SERIES.length],
      backgroundColor: SERIES[n % SERIES.length],
      borderDash: line.dashed ? [5, 4] : [],
      borderWidth: stacked ? 0 : line.dashed ? 1.5 : 2,
      pointRadius: line.dashed ? 2 : 3,
      maxBarThickness: 40,
      spanGaps: true,
      clip: false,
    }));
    return {
      type: stacked ? "bar" : "line",
      data: { labels: spec.labels, datasets },
      options: {
        interaction: { mode: "index", intersect: false },
        scales: {
          x: { stacked, offset: true, grid: { display: false }, ticks: { maxRotation: 0 } },
          y: { stacked, beginAtZero: !spec.series.some((line) => line.dashed), ticks: { maxTicksLimit: 5, callback: format } },
        },
        plugins: {
          legend: {
            display: datasets.length > 1 || !spec.title.toLowerCase().includes(datasets[0].label),
            position: "bottom",
            labels: { usePointStyle: true, boxHeight: 7, padding: 8 },
          },
          tooltip: { callbacks: { label: (at) => `${at.dataset.label}: ${at.raw === null ? "–" : format(at.raw)}` } },
        },
      },
    };
  };

  const waterfall = (spec, canvas) => {
    canvas.parentElement.style.height = `${TOP + ROW * spec.steps.length + AXIS}px`;
    const fill = (step) => colour(step.total ? "accent" : step.weight > 0 ? "for" : "against");
    const guides = {
      id: "guides",
      afterDatasetsDraw({ ctx, chartArea, scales: { x, y } }) {
        const line = (value, from, to) => {
          ctx.beginPath();
          ctx.moveTo(x.getPixelForValue(value), from);
          ctx.lineTo(x.getPixelForValue(value), to);
          ctx.stroke();
        };
        ctx.save();
        ctx.strokeStyle = ctx.fillStyle = colour("faint");
        spec.steps.slice(0, -1).forEach((step, n) => {
          line(step.span[1], y.getPixelForValue(n), y.getPixelForValue(n + 1));
        });
        ctx.setLineDash([4, 3]);
        ctx.strokeStyle = colour("text");
        line(spec.threshold, chartArea.top - 14, chartArea.bottom);
        const at = x.getPixelForValue(spec.threshold);
        ctx.font = `12px ${Chart.defaults.font.family}`;
        ctx.fillText("same →", at + 6, chartArea.top - 6);
        ctx.textAlign = "right";
        ctx.fillText("← different", at - 6, chartArea.top - 6);
        ctx.restore();
      },
    };
    const ends = [spec.threshold, ...spec.steps.flatMap((step) => step.span)];
    const margin = (Math.max(...ends) - Math.min(...ends)) / 8;
    return {
      type: "bar",
      data: {
        labels: spec.steps.map((step) => step.label),
        datasets: [{ data: spec.steps.map((step) => step.span), backgroundColor: spec.steps.map(fill), barThickness: 16 }],
      },
      plugins: [guides],
      options: {
        indexAxis: "y",
        layout: { padding: { top: TOP }, autoPadding: false },
        scales: {
          x: {
            suggestedMin: spec.threshold - margin,
            suggestedMax: spec.threshold + margin,
            ticks: { maxRotation: 0, maxTicksLimit: 8 },
            afterFit: (axis) => (axis.height = AXIS),
          },
          y: { grid: { display: false }, ticks: { autoSkip: false, color: colour("text"), font: { size: 13 } } },
        },
        plugins: {
          legend: { display: false },
          tooltip: { callbacks: { label: (at) => number.format(spec.steps[at.dataIndex].weight) } },
        },
      },
    };
  };

  const draw = () => {
    Object.assign(Chart.defaults, { animation: false, maintainAspectRatio: false, color: colour("faint") });
    Chart.defaults.borderColor = colour("line");
    Chart.defaults.font.family = getComputedStyle(document.body).fontFamily;
    for (const chart of Object.values(Chart.instances)) chart.destroy();
    for (const canvas of document.querySelectorAll("canvas[data-chart]")) {
      const spec = JSON.parse(canvas.dataset.chart);
      new Chart(canvas, (spec.kind === "waterfall" ? waterfall : trend)(spec, canvas));
    }
  };
  document.addEventListener("restyled", draw);
  draw();
})();
