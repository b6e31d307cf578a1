using System;
using System.IO;
using System.Windows.Forms;

/// <summary>One text field. Return writes its text to ./got, and empties it.</summary>
static class Field {
	[STAThread]
	static void Main() {
		var form = new Form { Text = "Field" };
		var field = new TextBox { Width = 250 };

		field.KeyDown += (sender, key) => {
			if (key.KeyCode != Keys.Enter)
				return;
			File.AppendAllText("got", field.Text + "\n");
			field.Clear();
		};
		form.Controls.Add(field);
		Application.Run(form);
	}
}
