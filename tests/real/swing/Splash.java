import java.awt.Frame;
import javax.swing.JLabel;
import javax.swing.JWindow;

/** Shows a splash screen as jEdit does, and nothing else. */
public final class Splash {
	public static void main(String[] arguments) {
		JWindow splash = new JWindow((Frame) null);

		splash.add(new JLabel("Loading"));
		splash.setBounds(300, 300, 200, 100);
		splash.setVisible(true);
	}
}
