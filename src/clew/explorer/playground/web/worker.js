// Python, in a thread of its own that the page can end at any time.

const MOST_PRINTED = 100000; // characters
const SETUP = "from clew.explorer.playground.running import run; run";
let ready; // a promise of Python's function `run`
let printed = 0;

// Each line is sent at once, since the program may never end.
function print(line) {
  if (printed > MOST_PRINTED) return;
  printed += line.length + 20; // so that short lines do not flood the page either
  const text = line.slice(0, MOST_PRINTED);
  postMessage({ printed: printed > MOST_PRINTED ? `${text}\n(The rest is left out.)\n` : `${text}\n` });
}

async function load(folder) {
  const indexURL = new URL(folder, location.href).href;
  const { loadPyodide } = await import(`${indexURL}pyodide.mjs`);
  const archive = fetch("clew.zip").then((response) => response.arrayBuffer());
  const python = await loadPyodide({ indexURL, stdout: print, stderr: print, stdin: () => null });
  python.unpackArchive(await archive, "zip", { extractDir: python.runPython("import site; site.getsitepackages()[0]") });
  const run = python.runPython(SETUP);
  return (source, name) => {
    const answer = run(source, name, "/home/pyodide");
    python.runPython("import os, sys; sys.stdout.flush(); os.fsync(1)"); // a line with no end
    return JSON.parse(answer);
  };
}

onmessage = async ({ data: { pyodide, source, name } }) => {
  let run;
  try {
    run = await (ready ??= load(pyodide));
  } catch (error) {
    const advice = "With no network, start the playground with --pyodide FOLDER.";
    return postMessage({ failure: `Python could not be loaded from ${pyodide}. ${advice}\n${error}` });
  }
  try {
    printed = 0;
    postMessage({ started: true });
    postMessage({ answer: run(source, name) });
  } catch (error) {
    postMessage({ failure: `Python stopped, perhaps for lack of memory or of stack.\n${error}` });
  }
};
