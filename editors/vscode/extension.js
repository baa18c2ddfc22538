// Starts `mirflow -lsp` for specs. Highlighting needs none of this.
const vscode = require('vscode');
const { LanguageClient } = require('vscode-languageclient/node');

let client;

exports.activate = () => {
  const [command, ...args] = vscode.workspace.getConfiguration('mirflow').get('command');
  client = new LanguageClient('mirflow', 'mirflow', { command, args }, {
    documentSelector: [{ language: 'mirflow' }],
    synchronize: { fileEvents: vscode.workspace.createFileSystemWatcher('**/*.spec') },
  });
  return client.start();
};

exports.deactivate = () => client?.stop();
