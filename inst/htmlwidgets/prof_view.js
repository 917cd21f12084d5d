// The binding to htmlwidgets. The viewer follows its element's size by itself.
HTMLWidgets.widget({
  name: "prof_view",
  type: "output",
  factory(host) {
    /** @type {import("./viewer/viewer.js").Viewer | undefined} */
    let viewer;
    return {
      /** @param {{data: string, theme: string}} value */
      renderValue({ data, theme }) {
        // In Shiny the viewer's script arrives with the first value.
        viewer ??= proftreeViewer(host, { isPage: false });
        viewer.show(data, theme);
      },
      resize() {},
    };
  },
});
