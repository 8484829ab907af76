(** Finite sums of real numbers. [sum n f] is f 0 + ... + f (n - 1). *)

From Coq Require Export Reals Lra Lia FunctionalExtensionality.
Open Scope R_scope.

Fixpoint sum (n : nat) (f : nat -> R) : R :=
  match n with
  | O => 0
  | S m => sum m f + f m
  end.

Lemma sum_le n f g : (forall i, (i < n)%nat -> f i <= g i) -> sum n f <= sum n g.
Proof.
  induction n; intros H; simpl; [lra |].
  apply Rplus_le_compat; auto.
Qed.

Lemma sum_ext n f g : (forall i, (i < n)%nat -> f i = g i) -> sum n f = sum n g.
Proof. intros H. apply Rle_antisym; apply sum_le; intros; rewrite H; auto; lra. Qed.

Lemma sum_zero n f : (forall i, (i < n)%nat -> f i = 0) -> sum n f = 0.
Proof. induction n; intros H; simpl; [| rewrite IHn, H]; auto; lra. Qed.

Lemma sum_plus n f g : sum n (fun i => f i + g i) = sum n f + sum n g.
Proof. induction n; simpl; lra. Qed.

Lemma sum_minus n f g : sum n (fun i => f i - g i) = sum n f - sum n g.
Proof. induction n; simpl; lra. Qed.

Lemma sum_scale n c f : sum n (fun i => c * f i) = c * sum n f.
Proof. induction n; simpl; [| rewrite IHn]; lra. Qed.

Lemma sum_scale_r n c f : sum n (fun i => f i * c) = sum n f * c.
Proof. induction n; simpl; [| rewrite IHn]; lra. Qed.

Lemma sum_div n c f : sum n (fun i => f i / c) = sum n f / c.
Proof. apply sum_scale_r. Qed.

Lemma sum_swap r k (f : nat -> nat -> R) :
  sum r (fun i => sum k (f i)) = sum k (fun j => sum r (fun i => f i j)).
Proof.
  induction r; simpl.
  - now rewrite sum_zero.
  - now rewrite sum_plus, IHr.
Qed.

Lemma sum_first n f : sum (S n) f = f O + sum n (fun i => f (S i)).
Proof. induction n; simpl in *; lra. Qed.

Lemma sum_single n c (f : nat -> R) :
  (c < n)%nat -> sum n (fun i => if c =? i then f i else 0) = f c.
Proof.
  induction n; intros H; [lia | simpl].
  destruct (Nat.eqb_spec c n) as [-> |].
  - rewrite sum_zero; [lra |]. intros i Hi. destruct (Nat.eqb_spec n i); [lia | easy].
  - rewrite IHn by lia. lra.
Qed.

Lemma sum_lt n f g c :
  (forall i, (i < n)%nat -> f i <= g i) -> (c < n)%nat -> f c < g c -> sum n f < sum n g.
Proof.
  induction n; intros H Hc Hlt; [lia | simpl].
  destruct (Nat.eq_dec c n) as [-> |].
  - apply Rplus_le_lt_compat; auto using sum_le.
  - apply Rplus_lt_le_compat; auto. apply IHn; auto; lia.
Qed.

(** If [f <= g] termwise and the sum of [g] is at most that of [f], all terms are equal. *)
Lemma sum_tight n f g :
  (forall i, (i < n)%nat -> f i <= g i) -> sum n g <= sum n f ->
  forall i, (i < n)%nat -> f i = g i.
Proof.
  intros H Hsum i Hi. destruct (H i Hi) as [Hlt |]; [| easy].
  pose proof (sum_lt n f g i H Hi Hlt). lra.
Qed.

Definition nonneg (n : nat) (f : nat -> R) : Prop := forall i, (i < n)%nat -> 0 <= f i.

Lemma sum_nonneg n f : nonneg n f -> 0 <= sum n f.
Proof. intros H. rewrite <- (sum_zero n (fun _ => 0)) by easy. now apply sum_le. Qed.

Lemma term_le_sum n f i : nonneg n f -> (i < n)%nat -> f i <= sum n f.
Proof.
  intros H Hi. rewrite <- (sum_single n i f Hi). apply sum_le.
  intros j Hj. destruct (i =? j); [lra | auto].
Qed.

Lemma terms_of_zero_sum n f i : nonneg n f -> sum n f = 0 -> (i < n)%nat -> f i = 0.
Proof. intros H Hsum Hi. pose proof (term_le_sum n f i H Hi). pose proof (H i Hi). lra. Qed.

Lemma div_nonneg a b : 0 <= a -> 0 <= b -> 0 <= a / b.
Proof.
  intros Ha [Hb | <-]; unfold Rdiv; [| rewrite Rinv_0; lra].
  pose proof (Rinv_0_lt_compat b Hb). nra.
Qed.

Lemma div_le a b c : a <= b -> 0 <= c -> a / c <= b / c.
Proof. intros. pose proof (div_nonneg (b - a) c). lra. Qed.

Lemma div_le_iff a b c : 0 < c -> (a / c <= b / c <-> a <= b).
Proof. intros Hc. pose proof (Rinv_0_lt_compat c Hc). unfold Rdiv. split; nra. Qed.
