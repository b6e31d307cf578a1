import java.awt.BorderLayout;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.swing.JButton;
import javax.swing.JFrame;
import javax.swing.JOptionPane;
import javax.swing.JTextField;
import javax.swing.SwingUtilities;

/** Takes a name and, once a dialog has been confirmed, writes a greeting to a file. */
public final class Greeter {
	private static void save(JFrame frame, String name) {
		if (JOptionPane.showConfirmDialog(frame, "Greet " + name + "?", "Confirm", JOptionPane.YES_NO_OPTION) != JOptionPane.YES_OPTION)
			return;
		try {
			Files.writeString(Path.of("greeting"), "Hello, " + name + "\n");
		} catch (IOException error) {
			throw new UncheckedIOException(error);
		}
		System.exit(0);
	}

	private static void show() {
		JFrame frame = new JFrame("Greeter");
		JTextField name = new JTextField();
		JButton greet = new JButton("Greet");

		greet.addActionListener(event -> save(frame, name.getText()));
		frame.add(name, BorderLayout.NORTH);
		frame.add(greet, BorderLayout.CENTER);
		frame.setSize(400, 200);
		frame.setVisible(true);
	}

	public static void main(String[] arguments) {
		SwingUtilities.invokeLater(Greeter::show);
	}
}
