// What the widget's binding finds on the page.
declare const HTMLWidgets: {
  widget(definition: {
    name: string;
    type: "output";
    factory(host: HTMLElement): object;
  }): void;
};

declare function proftreeViewer(
  host: HTMLElement,
  options: { isPage: boolean },
): import("../../inst/htmlwidgets/viewer/viewer.js").Viewer;
