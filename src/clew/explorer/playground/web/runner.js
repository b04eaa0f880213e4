// Starts, feeds and ends the worker in which Python runs.

class Runner {
  constructor(pyodide) {
    this.pyodide = pyodide;
    this.worker = null;
  }

  // `listener` gets each message, up to one that has an answer or a failure.
  run(source, name, listener) {
    this.worker ??= new Worker("worker.js", { type: "module" });
    this.worker.onmessage = ({ data }) => {
      if (data.failure) this.stop();
      listener(data);
    };
    this.worker.onerror = () => this.worker.onmessage({ data: { failure: "Python's worker could not start." } });
    this.worker.postMessage({ pyodide: this.pyodide, source, name });
  }

  stop() {
    this.worker?.terminate();
    this.worker = null;
  }
}
