import javax.swing.JButton;
import javax.swing.JFrame;

/** A window, which cannot be made without a display, whose button counts its clicks. */
final class Counter extends JFrame {
	final JButton button = new JButton("0");

	Counter() {
		button.addActionListener(event -> button.setText(String.valueOf(Integer.parseInt(button.getText()) + 1)));
		add(button);
		pack();
	}
}
