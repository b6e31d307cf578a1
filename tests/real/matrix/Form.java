import java.awt.Color;
import java.awt.Dimension;
import java.awt.FlowLayout;
import java.awt.event.MouseAdapter;
import java.awt.event.MouseEvent;
import java.awt.event.MouseWheelEvent;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Objects;
import java.util.stream.IntStream;
import javax.swing.*;

/** The form in Swing. See form.py. */
public final class Form {
	private final JFrame frame = new JFrame("Form");
	private final JPanel area = new JPanel(null);

	private static void record(String line) {
		try {
			Files.writeString(Path.of("received"), line + "\n", StandardOpenOption.CREATE, StandardOpenOption.APPEND);
		} catch (IOException error) {
			throw new UncheckedIOException(error);
		}
	}

	private static <T extends JComponent> T named(T control, String name) {
		control.getAccessibleContext().setAccessibleName(name);
		return control;
	}

	private static JTextField field(JTextField field, String name) {
		field.addActionListener(event -> record(name.toLowerCase() + " " + field.getText()));
		return named(field, name);
	}

	private <T extends JComponent> T place(T control, int x, int y, int width, int height) {
		control.setBounds(x, y, width, height);
		area.add(control);
		return control;
	}

	private void openDialog() {
		JDialog dialog = new JDialog(frame, "Question", true);
		JTextField answer = named(new JTextField(15), "Answer");
		JButton accept = new JButton("OK");

		accept.addActionListener(event -> {
			record("answer " + answer.getText());
			dialog.dispose();
		});
		dialog.setLayout(new FlowLayout());
		dialog.add(answer);
		dialog.add(accept);
		dialog.getRootPane().setDefaultButton(accept);
		dialog.pack();
		dialog.setLocation(150, 60);
		dialog.setVisible(true);
	}

	private static void openSecond() {
		JFrame second = new JFrame("Second");

		second.add(field(new JTextField(15), "Note"));
		second.pack();
		second.setLocation(600, 50);
		second.setVisible(true);
	}

	private static JMenuItem item(String label, String key, Runnable action) {
		JMenuItem item = new JMenuItem(label);

		item.setAccelerator(KeyStroke.getKeyStroke(key));
		item.addActionListener(event -> action.run());
		return item;
	}

	private JMenuBar makeMenu() {
		JMenuBar bar = new JMenuBar();
		JMenu file = bar.add(new JMenu("File"));

		file.setMnemonic('F');
		file.add(item("Dialog", "F2", this::openDialog)).setMnemonic('D');
		file.add(item("Window", "F3", Form::openSecond));
		return bar;
	}

	private static JPanel makePad() {
		JPanel pad = new JPanel();
		MouseAdapter listener = new MouseAdapter() {
			@Override public void mousePressed(MouseEvent event) {
				record("press " + event.getButton() + " " + event.getClickCount() + " " + event.getX() + "," + event.getY());
			}

			@Override public void mouseReleased(MouseEvent event) {
				record("release " + event.getButton() + " " + event.getX() + "," + event.getY());
			}

			@Override public void mouseDragged(MouseEvent event) {
				record("drag");
			}

			@Override public void mouseWheelMoved(MouseWheelEvent event) {
				record(event.getWheelRotation() > 0 ? "scroll down" : "scroll up");
			}
		};

		pad.setBackground(Color.MAGENTA);
		pad.addMouseListener(listener);
		pad.addMouseMotionListener(listener);
		pad.addMouseWheelListener(listener);
		return pad;
	}

	private void show() {
		JTextField name = place(field(new JTextField(), "Name"), 10, 10, 240, 34);
		JTextField password = place(field(new JPasswordField(), "Password"), 10, 54, 240, 34);
		JButton save = place(new JButton("Save"), 10, 98, 110, 34);
		JButton locked = place(new JButton("Locked"), 130, 98, 120, 34);
		JCheckBox agree = place(new JCheckBox("Agree"), 10, 142, 70, 34);
		JComboBox<String> colour = place(named(new JComboBox<>(new String[] { "Red", "Green", "Blue" }), "Colour"), 130, 142, 120, 34);
		JList<String> items = named(new JList<>(IntStream.rangeClosed(1, 60).mapToObj(number -> "Item " + number).toArray(String[]::new)), "Items");

		// A combo box gives its choice as its name, so only a label beside it can name it.
		place(new JLabel("Colour"), 82, 142, 46, 34);
		place(new JScrollPane(items), 270, 10, 200, 166);
		place(makePad(), 10, 190, 460, 100);
		save.addActionListener(event -> record("save " + String.join("|", name.getText(), password.getText(),
			String.valueOf(agree.isSelected()), (String) colour.getSelectedItem(), Objects.toString(items.getSelectedValue(), ""))));
		locked.setEnabled(false);
		locked.addActionListener(event -> record("locked"));
		agree.addActionListener(event -> record("agree " + agree.isSelected()));
		colour.addActionListener(event -> record("colour " + colour.getSelectedItem()));
		items.addListSelectionListener(event -> {
			if (!event.getValueIsAdjusting())
				record("item " + items.getSelectedValue());
		});
		area.registerKeyboardAction(event -> record("chord"), KeyStroke.getKeyStroke("ctrl shift K"), JComponent.WHEN_IN_FOCUSED_WINDOW);
		area.setPreferredSize(new Dimension(480, 300));
		frame.setJMenuBar(makeMenu());
		frame.add(area);
		frame.setDefaultCloseOperation(JFrame.EXIT_ON_CLOSE);
		frame.pack();
		frame.setVisible(true);
	}

	public static void main(String[] arguments) {
		SwingUtilities.invokeLater(() -> new Form().show());
	}
}
