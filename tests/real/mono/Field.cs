using System;
using System.IO;
using System.Windows.Forms;

/// <summary>
/// Windows with one text field. Return writes the title and the text to ./got, and empties the field.
/// F2 opens a modal window, F3 an ordinary one, and F4 a file chooser, which has no owner.
/// </summary>
static class Field {
	static Form Make(string title) {
		var form = new Form { Text = title };
		var field = new TextBox { Width = 250 };

		field.KeyDown += (sender, key) => {
			if (key.KeyCode == Keys.F2) {
				var question = Make("Question");

				question.ShowInTaskbar = false;
				question.ShowDialog();
			} else if (key.KeyCode == Keys.F3) {
				Make("Second").Show();
			} else if (key.KeyCode == Keys.F4) {
				new SaveFileDialog { Title = "Chooser" }.ShowDialog();
			} else if (key.KeyCode == Keys.Enter) {
				File.AppendAllText("got", title + " " + field.Text + "\n");
				field.Clear();
			}
		};
		form.Controls.Add(field);
		return form;
	}

	[STAThread]
	static void Main() {
		Application.Run(Make("Field"));
	}
}
